"""Carry out one step: check what it uses, run its script, and store what it made."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from synthtrial.base.errors import UserError
from synthtrial.workflow import paths
from synthtrial.workflow.hashes import digest, file_hash, fingerprint, signature
from synthtrial.workflow.job import Job
from synthtrial.workflow.keys import Edition, versions
from synthtrial.workflow.orders import Order, Outcome, changed
from synthtrial.workflow.pool import Pool
from synthtrial.workflow.preloads import slow_modules
from synthtrial.workflow.steps import File, Step, plain
from synthtrial.workflow.store import Record, Store, folders_of
from synthtrial.workflow.trial_blocks import block_trials

_START_UP = 10  # seconds that a job with a timeout may spend on imports
_PROBES = 2  # extra samples that check whether a generator follows its seed
_ONCE = "once"  # in place of a record's inputs, so that no plan finds it


class Runner:
    def __init__(self, store: Store, edition: Edition, pool: Pool) -> None:
        self.store, self._edition, self._pool = store, edition, pool
        self.notices: set[str] = set()

    def make(self, step: Step, log: Path, keep_failure: bool = False) -> Record:
        """Have the step's files in the store, by computing them only if they are not there.

        With `keep_failure`, a failure of the job's own is stored for this run's later steps.
        """
        if step.stored and self._whole(step.stored):
            return step.stored
        checked: set[str | None] = set()
        used = [self._input(file, checked) for file in step.input_files()]
        inputs = [content for content, _ in used]
        for record in () if step.forced else self.store.matching(step, inputs):
            if self._whole(record) and not self.store.changed(record, folders_of(step)):
                return record
        record = Record(step.key, {}, digest(*inputs), stage=step.stage, wildcards=step.wildcards)
        record.layout, record.log = step.layout, self.store.name_of(log)
        record.packages = {k: v for _, upstream in used for k, v in upstream.packages.items()}
        scratch = {name: self.store.scratch(Path(path).name) for name, path in step.outputs.items()}
        try:
            outcome = self._compute(step, record, scratch, log)
            if outcome.failure and keep_failure and not outcome.of_the_run:
                record.inputs, record.failure = _ONCE, outcome.failure
                failed = replace(step, task=replace(step.task, failure=outcome.failure), own=None)
                outcome = self._compute(failed, record, scratch, Path(os.devnull))
            if outcome.failure:
                raise UserError(outcome.failure + self._discard(step, outcome.damaged))
            for name, path in step.outputs.items():
                if (content := fingerprint(scratch[name])) is None:
                    raise UserError(f"{step.script.path} did not write {path}.")
                record.files[path] = content
                self.store.keep(scratch[name], path, content)
        finally:
            for file in scratch.values():
                file.unlink(missing_ok=True)
        self.store.add(record, outcome.reads)
        return record

    def place(self, step: Step, record: Record) -> None:
        for name, path in step.outputs.items():
            self.store.bring(path, record.files[path], only_copy=name in step.transient)

    def _whole(self, record: Record) -> bool:
        return all(self.store.find(*file) for file in record.files.items())

    def _input(self, file: File, checked: set[str | None]) -> tuple[str, Record]:
        """What an input holds, and its record. One that the plan does not mean is never read."""
        content = fingerprint(self.store.at(file.path))
        cause = str(self.store.at(file.path))
        for record in self.store.records(file.key):
            if content and record.files.get(file.path) == content:
                # One that was made in another folder is older than the plan, which checked it.
                known = record.reads in checked or tuple(record.folders) != file.folders
                edited = None if known else self.store.changed(record, record.folders)
                if not edited:
                    checked.add(record.reads)
                    return file.content or content, record
                cause = edited
        raise UserError(changed(cause))

    def _compute(self, step: Step, record: Record, scratch: dict[str, Path], log: Path) -> Outcome:
        planned = {**step.sources, **(step.own.files if step.own else {})}
        before = {path: signature(path) for path in planned}
        edited = {path for path, content in planned.items() if file_hash(path) != content}
        arguments = step.own.arguments if step.own else frozenset()
        _refuse(edited - arguments)
        optional = [str(self.store.at(path)) for path in step.optional.values()]
        seen = {path: file_hash(path) for path in optional}

        outcome = self._pool.run(self._order(step, record, scratch, log), _deadline(step))

        edited |= {path for path in planned if signature(path) != before[path]}
        edited -= arguments & set(outcome.written)
        # A command may be writing the files that its arguments name, and no hook can tell.
        unsure = edited & arguments if step.own and not step.own.module else set()
        _refuse(edited - unsure)
        if outcome.failure:
            return outcome
        if unsure:
            record.inputs = _ONCE
            self.notices.add(
                f"{min(unsure)} changed while a command that names it ran, so the next run "
                "generates its rows again. If the command writes it, name it inside a script."
            )
        if step.own:
            kept = [os.path.relpath(path) for path in outcome.written if signature(path)]
            record.written = {step.own.name: kept} if kept else {}
        record.packages |= outcome.reads.packages
        outcome.reads.folders = folders_of(step) if step.own else []
        outcome.reads.files |= {p: h if file_hash(p) == h else _ONCE for p, h in seen.items()}
        return outcome

    def _order(self, step: Step, record: Record, scratch: dict[str, Path], log: Path) -> Order:
        store, folder = self.store, self.store.root.absolute()
        inputs = step.input_paths(lambda path: str(store.at(path).absolute()))
        inputs |= {name: str(store.at(path).absolute()) for name, path in step.optional.items()}
        outputs = {name: str(file.absolute()) for name, file in scratch.items()}
        provenance = {"config": plain(step.task), "key": step.key}
        job = Job(
            inputs, outputs, step.task, provenance | {"versions": record.packages | versions()}
        )
        ours = [f"{folder}/{Path(path).name}/" for path in (paths.STORE, paths.DATASETS)]
        module = step.own.module if step.own else None
        edition = self._edition
        log.parent.mkdir(parents=True, exist_ok=True)
        return Order(
            step.script,
            job,
            str(log),
            edition.written,
            edition.versions,
            module,
            ours,
            slow_modules(step.task),
        )

    def _discard(self, step: Step, damaged: str | None) -> str:
        for file in step.input_files():
            place = self.store.at(file.path)
            if damaged == str(place.absolute()) and (content := fingerprint(place)):
                self.store.kept(file.path, content).unlink(missing_ok=True)
                place.unlink(missing_ok=True)
                return " It has been removed: run again to redo it."
        return ""


def _refuse(edited: Iterable[str]) -> None:
    for path in sorted(edited):
        raise UserError(changed(path))


def _deadline(step: Step) -> float | None:
    """Seconds after which a job is killed, should its generator be stuck beyond interrupting."""
    seconds = getattr(getattr(step.task, "generator", None), "timeout", None)
    return seconds and _START_UP + seconds * (len(block_trials(step.task.block)) + _PROBES)
