"""What a worker is sent, and what it sends back."""

import signal
from dataclasses import dataclass, field
from typing import Any

from synthtrial.workflow.job import Job
from synthtrial.workflow.reads import Reads


@dataclass
class Order:
    script: tuple[str, str]  # its path, and its source as it was planned
    job: Job[Any]
    log: str
    package: dict[str, tuple[int, int]]  # the size and time of each file, as it was planned
    versions: dict[str, str | None]
    module: str | None  # of the user's code that the job runs
    unwatched: list[str]
    modules: list[str]  # that are slow to import, and that it will need


@dataclass
class Outcome:
    failure: str | None = None
    of_the_run: bool = False  # whether the cause lies in the run or the machine, and not in the job
    damaged: str | None = None  # the path of a stored file that could not be read
    spent: bool = False  # whether the worker must take no further job
    reads: Reads = field(default_factory=Reads)
    written: list[str] = field(default_factory=list)


def changed(what: str) -> str:
    return f"{what} changed during the run. Run again."


def hindered(cause: str, **more: Any) -> Outcome:
    return Outcome(cause, of_the_run=True, **more)


def crashed(status: int) -> Outcome:
    if status == -signal.SIGKILL:
        return Outcome("its process was killed, perhaps for want of memory.")
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return Outcome(f"its process crashed ({cause}).")
