"""Everything that touches Snakemake beyond its documented Snakefile interface.

Each use has a fallback, so that a renamed attribute costs speed or polish and never the run. Only
`tune_local_run`, `wind_down` and `filter_console` change Snakemake's behaviour, and none of them
is reached in a workflow that is imported as a module.
"""

import logging
import sys
import threading
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _otherwise(
    fallback: Result,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def call(*args: Arguments.args, **keys: Arguments.kwargs) -> Result:
            try:
                return function(*args, **keys)
            except (AttributeError, ImportError, TypeError):
                return fallback

        return call

    return decorate


@_otherwise("--target-jobs" in sys.argv)
def is_spawned(workflow: Any) -> bool:
    """Whether this process was started for one job, as on a cluster."""
    return not workflow.is_main_process


_DRY = bool({"-n", "--dry-run", "--dryrun"} & set(sys.argv))


@_otherwise(_DRY)
def is_dry_run(workflow: Any) -> bool:
    """Unlike `executes`, this can be asked while the Snakefile is being read."""
    return bool(workflow.output_settings.dryrun)


@_otherwise(not _DRY)
def executes(workflow: Any) -> bool:
    """False for a dry run, and for --dag, --summary, --report and their like."""
    return workflow.executor_plugin is not None and not workflow.dryrun


@_otherwise(True)
def is_local(workflow: Any) -> bool:
    return bool(workflow.local_exec)


@_otherwise(False)
def is_verbose(workflow: Any) -> bool:
    return bool(workflow.output_settings.verbose)


@_otherwise(True)
def is_imported(workflow: Any) -> bool:
    """Ask while the Snakefile is being read."""
    return not workflow.modifier.is_main_snakefile()


@_otherwise(1)
def local_cores(workflow: Any) -> int:
    settings = workflow.resource_settings
    return int((settings.cores if workflow.local_exec else settings.local_cores) or 1)


@_otherwise(1)
def attempts(workflow: Any, rule: str) -> int:
    """An importing workflow may have renamed the rule, which then has the run's own retries."""
    if workflow.is_rule(rule):
        return int(workflow.get_rule(rule).restart_times) + 1
    return int(workflow.execution_settings.retries) + 1


@_otherwise(list[Path]())
def config_files(workflow: Any) -> list[Path]:
    return [Path(file).absolute() for file in workflow.configfiles]


@_otherwise(False)
def has_own_config(workflow: Any) -> bool:
    return bool(workflow.overwrite_configfiles)


@_otherwise(True)
def forces_any(workflow: Any) -> bool:
    settings = workflow.dag_settings
    return bool(settings.forceall or settings.forcerun or settings.forcetargets)


@_otherwise(False)
def may_omit_inputs(workflow: Any) -> bool:
    """Whether a finished job can go without its inputs, and not be run again for it."""
    triggers = {trigger.name for trigger in workflow.rerun_triggers}
    plans_jobs = workflow.executor_plugin is not None
    return plans_jobs and "INPUT" not in triggers and not forces_any(workflow)


@_otherwise(True)
def forces(workflow: Any, files: list[str]) -> bool:
    """Whether the user has forced the job that makes these files."""
    if not workflow.dag.forcefiles.isdisjoint(files):
        return True
    return any(rule.is_producer(files[0]) for rule in workflow.dag.forcerules)


@_otherwise(None)
def show_as_outdated(workflow: Any, files: Iterable[str]) -> None:
    """Have Snakemake count the job of these files as due, with every job that follows it."""
    workflow.dag.forcefiles.update(files)


@_otherwise(None)
def forget_listings(workflow: Any) -> None:
    """An importing workflow may have listed `results/` before it was tidied."""
    listed, forget = workflow.iocache.exists_local.has_inventory, workflow.iocache.clear
    listed.clear()  # or every file in those folders would count as missing
    forget()


@_otherwise(None)
def tune_local_run(workflow: Any) -> None:
    """A profile's keys would also reach a cluster, and cannot depend on the number of cores."""
    scheduler = workflow.scheduler
    # Made to spare a cluster's queue. Its timer would hold the exit back by up to a second.
    if scheduler.job_rate_limiter:
        scheduler.job_rate_limiter = None
    # Each choice of a job weighs every ready one, which is quadratic in the size of the study.
    scheduler.subsample = scheduler.subsample or workflow.cores + 6


@_otherwise(False)
def wind_down(workflow: Any) -> bool:
    """Have the scheduler start no further job. A signal handler must not wait for its lock."""
    threading.Thread(target=workflow.scheduler.exit_gracefully, args=(None, None)).start()
    return True


@_otherwise(None)
def filter_console(kept: logging.Filter) -> None:
    from snakemake.logging import ColorizingTextHandler, logger

    for handler in logger.handlers:
        if isinstance(handler, ColorizingTextHandler):
            handler.addFilter(kept)
