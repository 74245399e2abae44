"""Decide which steps are finished, and arrange `results/` so that Snakemake sees just that.

Afterwards a file is in its place only if it is current. Snakemake need only make what is missing,
so no rerun trigger, time stamp or record of its own can make an outdated file count.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.config.components import Component
from synthtrial.config.design import StudyConfig
from synthtrial.workflow import paths
from synthtrial.workflow.block_sizes import Layout
from synthtrial.workflow.hashes import fingerprint
from synthtrial.workflow.loads import Loads
from synthtrial.workflow.own_code import OwnCode, own_code
from synthtrial.workflow.plan import Plan
from synthtrial.workflow.report_plan import ReportPlan
from synthtrial.workflow.reuse_plan import ReusePlan
from synthtrial.workflow.steps import Step, Steps
from synthtrial.workflow.store import Record, Store, folders_of
from synthtrial.workflow.tidying import Tidying


class Schedule:
    def __init__(
        self, config: StudyConfig, steps: Steps, store: Store, loads: Loads, local: bool
    ) -> None:
        self._steps, self._store, self._records = steps, store, store.records()
        self._plan = Plan(config, steps, loads, Layout(self._records, local), self._own_code)
        self._report, self._reuse = ReportPlan(self._plan), ReusePlan(self._plan)
        self._finished: dict[str, Record | None] = {}
        self._changed: dict[tuple[str | None, ...], str | None] = {}
        self._load_all = cache(self._plan.load_all)

    def step(self, stage: str, wildcards: Mapping[str, Any]) -> Step:
        plan = next(p for p in (self._plan, self._report, self._reuse) if hasattr(p, stage))
        if plan is not self._reuse:
            self._load_all()
        return getattr(plan, stage)(wildcards)

    def finished(self, step: Step) -> Record | None:
        """The record that is current for a step: it has its key, and the same inputs and reads."""
        if step.key not in self._finished:
            for planned in self._steps.planned.values():
                if planned.key not in self._finished:
                    self._finished[planned.key] = self._current(planned)
        return self._finished[step.key]

    def stored(self, step: Step) -> Record | None:
        """Its current record, if the store still has its files, or all but those that it drops."""
        record = self.finished(step)
        kept = [path for name, path in step.outputs.items() if name not in step.transient]
        return (
            record if record and all(self._store.find(p, record.files[p]) for p in kept) else None
        )

    def is_shown(self, step: Step) -> bool:
        """Whether the step is finished, and needs no job to bring it back from the store."""
        if (record := self.finished(step)) is None or not step.announced:
            return record is not None
        return all(fingerprint(self._store.at(p)) == content for p, content in record.files.items())

    def arrange(self, reuse: bool, tell: Callable[[str], None], imported: bool) -> None:
        """Tidy the reuse experiment's folder, or else the study's. Neither disturbs the other.

        An importing workflow's own rules go by time stamps, so they must see all that comes back.
        """

        def within(path: str) -> bool:
            return paths.in_reuse(path) == reuse

        self.step("reuse_figure" if reuse else "report", {})
        if not reuse:
            self._plan_exports()
        steps = [s for s in self._steps.planned.values() if all(map(within, s.outputs.values()))]
        records = [(step, self.finished(step)) for step in steps]
        planned = {
            path: record.files[path] if record else None
            for step, record in records
            for path in step.outputs.values()
        }
        loaded = [record for step, record in records if record and not step.inputs]
        Tidying(self._store, [*self._records, *loaded], tell).clear(planned, within)
        returning = (s for s, record in records if record and (imported or not s.announced))
        came_back = False
        for path in (path for step in returning for path in step.outputs.values()):
            place = self._store.at(path)
            came_back |= not place.exists() and self._store.bring(path, planned[path] or "")
            if imported and came_back and place.exists():  # and all that follows must be newer
                os.utime(place)

    def _plan_exports(self) -> None:
        """Trials are exported on request, and stay for as long as their setting is studied."""
        for record in self._records:
            if record.stage == "export" and all(self._store.at(p).exists() for p in record.files):
                with suppress(UserError):
                    source = {key: record.wildcards[key] for key in paths.SOURCE}.items()
                    places = self._plan.places(record.wildcards["dataset"])
                    if any(source <= place.items() for place in places):
                        self._plan.export(record.wildcards)

    def _current(self, step: Step) -> Record | None:
        inputs = []
        for file in step.input_files():
            if (upstream := self._finished[file.key]) is None and not file.content:
                return None
            inputs.append(file.content or (upstream.files[file.path] if upstream else ""))
        for record in self._store.matching(step, inputs):
            folders = folders_of(step) if record.reads else []
            if (reads := (record.reads, *folders)) not in self._changed:
                self._changed[reads] = self._store.changed(record, folders)
            if not self._changed[reads]:
                return record
        return None

    def _own_code(self, entry: Component) -> OwnCode:
        written = {path for record in self._records for path in record.written.get(entry.name, ())}
        return own_code(entry, set(map(os.path.abspath, written)), self._store.root)
