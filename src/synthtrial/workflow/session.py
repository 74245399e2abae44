"""One run of the workflow: its checked config, its workers, and what it says at each end."""

import json
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.base.machine import cpu_count
from synthtrial.config.loading import read_yaml, study_config
from synthtrial.workflow import paths, reuse_plan
from synthtrial.workflow.block_sizes import Layout, check_size
from synthtrial.workflow.console import JobFailedError, calm_console
from synthtrial.workflow.job import Failure, Job
from synthtrial.workflow.keys import digest, versions
from synthtrial.workflow.locks import STATE, announce_run
from synthtrial.workflow.plan import Plan
from synthtrial.workflow.pool import Pool
from synthtrial.workflow.previous import retire_outdated
from synthtrial.workflow.records import renew_tokens
from synthtrial.workflow.resources import Resources
from synthtrial.workflow.trial_blocks import block_trials
from synthtrial.workflow.tuning import spare_the_pandas_import, speed_up_local_run

_FAILURES = STATE / "failures"
_START_UP = 10  # seconds that a job with a timeout may spend on imports
_PROBES = 2  # extra samples that check whether a generator follows its seed


def default_config(workflow: Any) -> str:
    """The working folder's config/config.yaml, or else the one beside the Snakefile."""
    own = Path("config/config.yaml")
    return str(own if own.exists() else Path(str(workflow.current_basedir), own))


class Session:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow = workflow
        self._scripts = Path(str(workflow.current_basedir), "scripts").resolve()
        files = [Path(file).absolute() for file in workflow.configfiles]
        try:
            for file in files:
                read_yaml(file)  # Snakemake's own reader lets a repeated key pass
            self.config = study_config(config, list(dict.fromkeys(files)))
            check_size(self.config)
        except UserError as error:
            raise SystemExit(f"synthtrial: {error}") from None
        self.plan = Plan(self.config, self._scripts, Layout(self.config, workflow))
        asked = Resources(self.config)
        self.resources = {"mem_mb": asked.mem_mb, "runtime": asked.runtime}
        self._pool: Pool | None = None
        self._lock = threading.Lock()
        self._written: list[str] = []
        self._unrecorded = ""
        announce_run()
        spare_the_pandas_import()
        # A cluster job reads the config again when it starts, perhaps hours after it was planned.
        self._planned = STATE / f"planned-{digest(self.config.model_dump_json())[:12]}"
        if workflow.is_main_process:
            self._planned.touch()

    def run(self, input: Any, output: Any, params: Any, log: Any) -> None:
        """Run a job's script in a warm worker."""
        task = json.loads(params.task)
        script, config = task["script"], task["config"]
        provenance = {"config": config, "key": task["key"], "versions": versions()}
        advice = self._advice(config) if script == "generate" else {}
        job = Job(_plain(input), _plain(output), config, provenance, advice)
        path = str(self._scripts / f"{script}.py")
        failure: Failure | None = Failure("the config changed during the run. Run again.")
        if self._planned.exists():
            failure = self._workers().run(path, job, str(log[0]), _deadline(job))
        record = _FAILURES / digest(str(log[0]))
        if failure is None:
            record.unlink(missing_ok=True)
            self._written += map(str, output)
            return
        message = _describe(script, config, failure)
        if failure.damaged and failure.damaged in map(str, input):
            Path(failure.damaged).unlink(missing_ok=True)
            message += " It has been removed: run again to redo it."
        self._unrecorded = message
        with suppress(OSError):  # the disk may be full
            with Path(log[0]).open("a") as file:
                print(message, file=file)
            _FAILURES.mkdir(exist_ok=True)
            record.write_text(message)
        raise JobFailedError(message)

    def start(self) -> None:
        workflow = self._workflow
        if not workflow.output_settings.verbose:
            calm_console(workflow.local_exec)
        if workflow.local_exec:
            speed_up_local_run(workflow.scheduler, workflow.cores)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, self._interrupt)
        for record in _FAILURES.glob("*"):
            record.unlink()
        outputs = [Path(job.output[0]) for job in workflow.dag.needrun_jobs() if job.output]
        folders = {_results_folder(path) for path in outputs}
        renew_tokens(folders - {paths.RESULTS})
        in_study = folders - {reuse_plan.FOLDER}
        if in_study and retire_outdated(Path(paths.RESULTS), digest(self.plan.adjust({}))):
            print("Outdated study-wide results moved to results/previous/.", file=sys.stderr)

    def succeed(self) -> None:
        self._stop()
        for path in sorted(path for path in self._written if path.endswith("summary.txt")):
            sys.stdout.buffer.write(b"\n" + Path(path).read_bytes() + b"\n")
            sys.stdout.flush()
        for path in (path for path in self._written if path.endswith("report.html")):
            print(f"The report is {path}", flush=True)

    def fail(self) -> None:
        self._stop()
        causes = {record.read_text() for record in _FAILURES.glob("*")} | {self._unrecorded}
        if told := sorted(cause for cause in causes if cause):
            lines = "".join(f"  {cause}\n" for cause in told)
            raise SystemExit(
                f"\nsynthtrial: some jobs failed. What finished is kept.\n{lines}"[:-1]
            )

    def _interrupt(self, *_: Any) -> None:
        self._stop()
        raise KeyboardInterrupt

    def _stop(self) -> None:
        if self._pool:
            self._pool.stop()

    def _workers(self) -> Pool:
        with self._lock:
            if self._pool is None:
                lock = str((STATE / "compiling").absolute())
                self._pool = Pool(cpu_count(), {"SYNTHTRIAL_COMPILE_LOCK": lock})
            return self._pool

    def _advice(self, own: dict[str, Any]) -> dict[str, Any]:
        """What `generate` needs in order to refuse or give up. A change in it redoes nothing."""
        config = self.config
        generator = next(g for g in config.generators if g.name == own["generator"]["name"])
        return {
            "kept_trials": config.trials if config.keep_generated else 0,
            "holdout": config.holdout,
            "stays_compact": config.stays_compact(generator),
            "timeout": generator.timeout,
        }


def _results_folder(output: Path) -> str:
    """A dataset's folder, the reuse experiment's, or else the study's."""
    depth = {"datasets": 3, "reuse": 2}.get(output.parts[1], 1)
    return "/".join(output.parts[:depth])


def _deadline(job: Job) -> float | None:
    """Seconds after which a job is killed, should its generator be stuck beyond interrupting."""
    seconds = job.advice.get("timeout")
    return seconds and _START_UP + seconds * (len(block_trials(job.config["block"])) + _PROBES)


def _plain(files: Any) -> dict[str, Any]:
    return {
        name: str(value) if isinstance(value, str) else list(map(str, value))
        for name, value in files.items()
    }


def _describe(script: str, config: dict[str, Any], failure: Failure) -> str:
    """Name what failed, but not its block, so that the blocks of one failure share a line."""
    subjects = [f'dataset "{config["dataset"]}"'] if "dataset" in config else [f"rule {script}"]
    for kind in ("generator", "classifier"):
        if isinstance(config.get(kind), dict):
            subjects.append(f'{kind} "{config[kind]["name"]}"')
    unnamed = [subject for subject in subjects if subject not in failure.message]
    return ": ".join(filter(None, [", ".join(unnamed), failure.message]))
