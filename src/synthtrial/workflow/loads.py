"""Load datasets while the study is planned, since their classes decide which jobs there are.

A Snakemake checkpoint would plan the whole study again after each dataset.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.base.files import read_json
from synthtrial.workflow import paths
from synthtrial.workflow.runner import Runner
from synthtrial.workflow.steps import Step
from synthtrial.workflow.store import Store


class Loads:
    """`runner` has a store of its own in a dry run, which must leave `store` as it is.

    `begin` is told how many datasets are about to be loaded.
    """

    def __init__(
        self, store: Store, runner: Runner, cores: int, begin: Callable[[int], None]
    ) -> None:
        self._store, self._runner, self._cores, self._begin = store, runner, cores, begin
        self._descriptions: dict[str, dict[str, Any] | None] = {}

    def description(self, step: Step) -> dict[str, Any] | None:
        """None if the dataset cannot be loaded. Its step then holds the cause."""
        self.finish([step])
        return self._descriptions[step.key]

    def finish(self, steps: Iterable[Step]) -> None:
        new = [step for step in steps if step.key not in self._descriptions]
        self._descriptions |= {step.key: _stored(self._store, step) for step in new}
        if missing := [step for step in new if not self._descriptions[step.key]]:
            self._begin(len(missing))
            threads = ThreadPoolExecutor(self._cores)
            try:
                list(threads.map(self._load, missing))
            finally:
                threads.shutdown(wait=False, cancel_futures=True)

    def require(self, step: Step) -> None:
        """Carry out a check that must pass before any job starts."""
        self._runner.make(step, self._log(step))

    def _log(self, step: Step) -> Path:
        path = paths.log(step.stage, *step.wildcards).format(**step.wildcards)
        return self._runner.store.at(path)

    def _load(self, step: Step) -> None:
        store, log = self._runner.store, self._log(step)
        try:
            self._runner.make(step, log)
        except UserError as error:
            step.failed = str(error), log.read_text(errors="replace") if log.exists() else ""
        else:
            self._descriptions[step.key] = _stored(store, step)


def _stored(store: Store, step: Step) -> dict[str, Any] | None:
    for record in store.matching(step, []):
        found = {name: store.find(path, record.files[path]) for name, path in step.outputs.items()}
        if found["dataset"] and found["description"]:
            return read_json(found["description"])
    return None
