"""The planned steps, for jobs that run in a Snakemake of their own, as on a cluster.

Such a job may start hours later. It runs the step that was planned, and plans nothing itself.
"""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.workflow.hashes import digest
from synthtrial.workflow.keys import Edition
from synthtrial.workflow.locks import STATE
from synthtrial.workflow.steps import Step


class Handover:
    def __init__(self, results: Path) -> None:
        self._file = STATE / f"plan-{digest(str(results))[:12]}"

    def begin(self, edition: Edition) -> None:
        self._file.write_bytes(pickle.dumps(edition))

    def add(self, step: Step) -> None:
        with self._file.open("ab") as file:
            pickle.dump(step, file)

    def take(self, stage: str, wildcards: Mapping[str, Any]) -> tuple[Edition, Step]:
        with suppress(OSError, EOFError, pickle.PickleError), self._file.open("rb") as file:
            edition = pickle.load(file)
            while step := pickle.load(file):
                if step.stage == stage and step.wildcards == dict(wildcards.items()):
                    return edition, step
        raise UserError("this job belongs to an earlier run. Run again.")
