"""A generator that is a program of its own: it reads CSV files, and writes one."""

import os
import re
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from synthtrial.base.errors import UserError
from synthtrial.generators.generated import GeneratedRows
from synthtrial.generators.request import Request
from synthtrial.plugins.user_code import MESSAGE_WIDTH, explained, timed_out

_FILES = ("train", "columns", "counts", "output")
_LAST_LINES = 3  # R ends an error with "Execution halted", so the last line alone says nothing
_LOGGED_BYTES = 20_000


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    timeout: float | None
    takes_empty_cells: bool = False

    def answer(self, request: Request) -> tuple[GeneratedRows, list[str]]:
        request = replace(request, filled=not self.takes_empty_cells)
        label = request.label
        with TemporaryDirectory(prefix="synthtrial-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            _write_request(request, folder)
            values = {key: str(folder / f"{key}.csv") for key in _FILES}
            values |= {"label": label, "seed": str(request.seed)}
            # Only these names are replaced, and in one pass, so other braces stay as they are.
            placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
            words = [placeholder.sub(lambda found: values[found[1]], word) for word in self.words]
            _run(words, self.timeout, folder)
            return _read_answer(request, label, folder / "output.csv"), []


def _write_request(request: Request, folder: Path) -> None:
    dataset = request.training.dataset
    kinds = ["numeric"] * len(request.columns)
    for column in dataset.categories:
        kinds[column] = "categorical"
    tables = {
        "train": request.table(),
        "columns": pd.DataFrame(
            {"name": [*request.columns, request.label], "type": [*kinds, "label"]}
        ),
        "counts": pd.DataFrame({"class": dataset.classes, "count": request.counts}),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)


def _run(words: Sequence[str], timeout: float | None, folder: Path) -> None:
    # Files and not pipes: a child that outlives the command would hold a pipe open.
    streams = folder / "stderr", folder / "stdout"
    with streams[0].open("wb") as errors, streams[1].open("wb") as printed:
        try:
            process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors
            )
        except OSError as error:
            raise UserError(f'cannot run "{words[0]}": {error.strerror}.') from None
    try:
        status = process.wait(timeout)
    except subprocess.TimeoutExpired as error:
        raise timed_out(error.timeout) from None
    finally:
        if process.poll() is None:
            _kill_with_children(process.pid)
            process.wait()
    if status:
        # Without the folder's random name, the jobs that fail alike share one message.
        said = [_end_of(stream).replace(f"{folder}{os.sep}", "") for stream in streams]
        raise UserError(_failure(status, said[0] or said[1])) from RuntimeError("\n".join(said))


def _kill_with_children(pid: int) -> None:
    """The command stays in the caller's process group, so its children are found one by one."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        process.suspend()  # so that it starts no child between the listing and the killing
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()


def _end_of(stream: Path) -> str:
    with stream.open("rb") as file:
        file.seek(max(0, stream.stat().st_size - _LOGGED_BYTES))
        return file.read().decode(errors="replace").strip()


def _failure(status: int, said: str) -> str:
    how = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    count = 1 if "Traceback (most recent call last):" in lines else _LAST_LINES
    last = " ".join(lines[-count:])[-MESSAGE_WIDTH:]
    return f"its command {how}: {last}" if last else f"its command {how}."


def _read_answer(request: Request, label: str, path: Path) -> GeneratedRows:
    if not path.is_file() or not path.stat().st_size:
        raise UserError("its command wrote no table. It must write a CSV file at {output}.")
    dataset = request.training.dataset
    texts = [label, *(dataset.columns[column] for column in dataset.categories)]
    with explained("reading its output as CSV"):
        table = pd.read_csv(
            path, dtype=dict.fromkeys(texts, str), na_filter=False, float_precision="round_trip"
        )
    if label not in table:
        raise UserError(
            f'its output has no column "{label}". Write a comma-separated file with the header '
            "of {train}."
        )
    if "Unnamed: 0" not in dataset.columns:  # the row names that R and pandas write by default
        table = table.drop(columns="Unnamed: 0", errors="ignore")
    return request.answered(table.drop(columns=label), table[label])
