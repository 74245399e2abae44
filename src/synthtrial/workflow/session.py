"""One run of the workflow: what the rules and the start and end handlers call."""

import shutil
import signal
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.base.files import writing
from synthtrial.base.machine import cpu_count
from synthtrial.base.wording import counted
from synthtrial.config.loading import read_yaml, study_config
from synthtrial.workflow import internals, paths
from synthtrial.workflow.adoption import adopt
from synthtrial.workflow.console import Calm, JobFailedError
from synthtrial.workflow.failures import Failures
from synthtrial.workflow.handover import Handover
from synthtrial.workflow.ledger import enter_study
from synthtrial.workflow.loads import Loads
from synthtrial.workflow.locks import STATE, announce_run, claim
from synthtrial.workflow.pool import Pool
from synthtrial.workflow.preloads import from_scratch, slow_modules
from synthtrial.workflow.resources import Resources
from synthtrial.workflow.runner import Runner
from synthtrial.workflow.schedule import Schedule
from synthtrial.workflow.steps import Step, Steps
from synthtrial.workflow.store import Store


def default_config(snakefile: str) -> str:
    """The working folder's config/config.yaml, or else the one beside the Snakefile."""
    own = Path("config/config.yaml")
    return str(own if own.exists() else Path(snakefile).parent / own)


@contextmanager
def _in_one_line() -> Iterator[None]:
    """Exit, since Snakemake would wrap an error from a Snakefile or its rules in a traceback."""
    try:
        yield
    except UserError as error:
        raise SystemExit(f"synthtrial: {error}") from None


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class Session:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow = workflow
        files = list(dict.fromkeys(internals.config_files(workflow)))
        with _in_one_line():
            for file in files:
                read_yaml(file)  # Snakemake's own reader lets a repeated key pass
            self.config = study_config(config, files)
        self._store = Store(Path(paths.RESULTS))
        asked = Resources(lambda path: self._store.at(path))
        self.resources = {"mem_mb": asked.mem_mb, "runtime": asked.runtime}
        self._pool = Pool(
            cpu_count(), {"SYNTHTRIAL_COMPILE_LOCK": str(STATE.absolute() / "compiling")}
        )
        self._scripts: dict[str, str] = {}
        self._steps: dict[str, Step] = {}  # by each output
        self._arrange = cache(self._arranged)
        self._failures = Failures()
        self._closing: list[str] | None = None  # lines for the end handler, if there is one
        self._written: list[str] = []
        self._imported, self._interrupted = internals.is_imported(workflow), False
        self._console = Calm(not internals.is_dry_run(workflow))
        if not (self._imported or internals.is_spawned(workflow) or internals.is_verbose(workflow)):
            internals.filter_console(self._console)
        announce_run()

    def results_hold(self, file: str) -> None:
        """Take the results folder from a rule's output, to which a module's prefix was added."""
        self._store = Store(Path(file).parent)

    def script(self, stage: str, script: str) -> None:
        self._scripts[stage] = str(script)

    def inputs(self, stage: str, script: str) -> Callable[[Any], dict[str, Any]]:
        """A rule's input function, from the plan's stage of this name, which runs `script`."""
        self.script(stage, script)

        def of(wildcards: Any) -> dict[str, Any]:
            with _in_one_line():
                step = self._step(stage, wildcards)
            self._steps |= dict.fromkeys(step.outputs.values(), step)
            if step.stored is None:
                return step.input_paths(str)
            # Snakemake need not look behind a finished step. `ancient` would not do: it can keep
            # Snakemake from making the missing files that come after the step.
            may_run = step.announced or step.transient
            awaited = [file.path for file in step.input_files()] if may_run else []
            return {"awaited": [path for path in awaited if not self._store.at(path).exists()]}

        return of

    def run(self, output: Any, log: Any, attempt: int = 0) -> None:
        """Carry out the step that makes `output`.

        A rule whose failure is a result gives its `attempt`, since only the last one's is stored.
        """
        step = self._steps[self._store.name_of(output[0])]
        try:
            if step.failed:
                Path(log[0]).write_text(step.failed[1])
                raise UserError(step.failed[0])
            with writing(self._store.root):
                record = self._runner.make(step, Path(log[0]), attempt >= step.attempts)
                self._runner.place(step, record)
                if paths.ADJUST["provenance"] in step.outputs.values():
                    for line in enter_study(self._store):
                        self._say_at_the_end(line)
        except UserError as error:
            raise JobFailedError(self._failures.add(step, str(error), Path(log[0]))) from None
        self._failures.remove(Path(log[0]))
        if record.failure:
            cause = self._failures.add(step, record.failure, Path(log[0]))
            if self._imported:
                _tell(f"synthtrial: {cause}")
        self._written += map(str, output)
        for line in self._runner.notices.copy():
            self._say_at_the_end(line)

    def start(self) -> None:
        workflow, self._closing = self._workflow, []
        if internals.is_local(workflow):
            internals.tune_local_run(workflow)
        else:  # it names the cluster's own log
            self._console.hidden -= {"job_error"}
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, self._interrupt)
        self._failures.clear()

    def succeed(self) -> None:
        self._pool.stop()
        for path in sorted(path for path in self._written if path.endswith("summary.txt")):
            sys.stdout.buffer.write(b"\n" + Path(path).read_bytes() + b"\n")
            sys.stdout.flush()
        reports = (f"The report is {p}" for p in self._written if p.endswith("report.html"))
        for line in (*dict.fromkeys(self._closing or ()), *reports):
            print(line, flush=True)
        self._exit_on_failures("a generator failed, and the answers leave it out.")

    def fail(self) -> None:
        self._pool.stop()
        self._console.progress.clear()
        if self._interrupted:
            _tell("\nsynthtrial: the run was stopped. What finished is kept.")
            raise SystemExit(130)
        self._exit_on_failures("some jobs failed. What finished is kept.")

    def _exit_on_failures(self, what: str) -> None:
        if causes := self._failures.causes():
            lines = "".join(f"\n  {cause}" for cause in causes)
            raise SystemExit(f"\nsynthtrial: {what}{lines}")

    def _step(self, stage: str, wildcards: Any) -> Step:
        workflow, store = self._workflow, self._store
        if internals.is_spawned(workflow):
            edition, step = Handover(store.root).take(stage, wildcards)
            self._runner = Runner(store, edition, self._pool)
            return step
        with writing(store.root):
            step = self._schedule.step(stage, wildcards)
            if (first := next(iter(step.outputs.values()))) in self._steps:
                return step
            outputs = [str(store.at(path)) for path in step.outputs.values()]
            if executes := internals.executes(workflow):
                self._arrange(paths.in_reuse(first))
                step.forced = internals.forces_any(workflow) and internals.forces(workflow, outputs)
                step.attempts = internals.attempts(workflow, stage)
            if internals.may_omit_inputs(workflow):
                step.stored = self._schedule.stored(step)
            if executes:
                Handover(store.root).add(step)
                if not step.stored and internals.is_local(workflow):
                    self._pool.expect(slow_modules(step.task))
            # Snakemake leaves a file missing if an importing workflow's file is there beyond it.
            if (self._imported or not executes) and not self._schedule.is_shown(step):
                internals.show_as_outdated(workflow, outputs)
        return step

    @cached_property
    def _schedule(self) -> Schedule:
        """Made at the first question from Snakemake, by when it knows what it was asked to do."""
        workflow, store, steps = self._workflow, self._store, Steps(self._scripts)
        self._runner = loader = Runner(store, steps.edition, self._pool)
        if internals.executes(workflow):
            claim(store.folder)
            shutil.rmtree(store.folder / "work", ignore_errors=True)
            adopt(store)
            Handover(store.root).begin(steps.edition)
        else:
            loader = Runner(Store(Path(tempfile.mkdtemp())), steps.edition, self._pool)
            weakref.finalize(self, shutil.rmtree, loader.store.root, ignore_errors=True)
        cores = min(cpu_count(), internals.local_cores(workflow))
        loads = Loads(store, loader, cores, self._loading)
        return Schedule(self.config, steps, store, loads, internals.is_local(workflow))

    def _loading(self, count: int) -> None:
        _tell(f"Loading {counted(count, 'dataset')}.")
        if internals.executes(self._workflow) and internals.is_local(self._workflow):
            self._pool.expect(from_scratch(self.config))

    def _arranged(self, reuse: bool) -> None:
        self._schedule.arrange(reuse, _tell, self._imported)
        internals.forget_listings(self._workflow)

    def _say_at_the_end(self, line: str) -> None:
        if self._closing is None:
            _tell(line)
        else:
            self._closing.append(line)

    def _interrupt(self, *_: Any) -> None:
        """An exception from here could land anywhere in Snakemake, also in its event loop."""
        self._interrupted = True
        # A cluster's jobs are cancelled only on KeyboardInterrupt.
        quietly = internals.is_local(self._workflow) and internals.wind_down(self._workflow)
        self._pool.stop()
        if not quietly:
            raise KeyboardInterrupt
