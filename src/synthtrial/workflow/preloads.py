"""Which slow imports a job needs, so that they are made once for all the workers."""

from typing import Any

from synthtrial.config.catalog.figures import FIGURES
from synthtrial.config.design import Design
from synthtrial.workflow.table_tasks import Figure
from synthtrial.workflow.trial_tasks import Load

_LOADING = ["synthtrial.datasets.load"]
_TABLES = ["synthtrial.results.trial_files", "synthtrial.study.analysis"]


def slow_modules(task: Any) -> list[str]:
    if isinstance(task, Load):
        return _LOADING
    if isinstance(task, Figure):
        return [
            *_TABLES,
            FIGURES[task.kind].target.partition(":")[0],
            "matplotlib.backends.backend_pdf",
        ]
    return _TABLES + _built_in([getattr(task, key, None) for key in ("generator", "classifier")])


def from_scratch(design: Design) -> list[str]:
    """For a dataset that is still to be loaded, and whose jobs are not known yet."""
    return _LOADING + _TABLES + _built_in([*design.classifiers, *design.generators])


def _built_in(entries: list[Any]) -> list[str]:
    kinds = filter(None, (getattr(entry, "kind", None) for entry in entries))
    return [kind.target.partition(":")[0] for kind in kinds]
