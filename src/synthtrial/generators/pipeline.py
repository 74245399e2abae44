"""Samplers in a pipeline work in the units of the steps before them. Generated rows must not."""

from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.base.errors import UserError

_ROUNDING = 1e-9  # what a step and its inverse may lose, as a share of a column's range
_DIGITS = 1e-13  # and as a share of its largest number


def transforms(sampler: Any) -> bool:
    """Whether it is a pipeline with a step that is no sampler."""
    return not all(hasattr(step, "fit_resample") for step in _steps(sampler))


def resample_and_restore(pipeline: Any, real: Floats, labels: Any) -> tuple[Floats, Any]:
    """Run the steps in turn, and then undo those that transform the rows."""
    rows, applied = real.copy(), []
    for step in _steps(pipeline):
        if hasattr(step, "fit_resample"):
            rows, labels = step.fit_resample(rows, labels)
            continue
        before = np.array(rows, dtype=float)
        rows = step.fit_transform(rows, labels)
        if not _undoes(step, rows, before):
            raise UserError(
                f"its step {type(step).__name__} cannot be undone, so the new rows would not be "
                "in the dataset's columns. Move that step into the classifier's pipeline."
            )
        applied.append(step)
    for step in reversed(applied):
        rows = step.inverse_transform(rows)
    return _snapped(np.array(rows, dtype=float), real), labels


def _steps(sampler: Any) -> list[Any]:
    if not hasattr(sampler, "named_steps"):
        return [sampler]
    used = [step for _, step in sampler.steps if step not in (None, "passthrough")]
    return [inner for step in used for inner in _steps(step)]


def _undoes(step: Any, after: Any, before: Floats) -> bool:
    if not hasattr(step, "inverse_transform"):
        return False
    back = np.asarray(step.inverse_transform(after.copy()), dtype=float)
    slack = _slack(before) + _DIGITS * abs(before).max()  # a rotation mixes the columns' errors
    return back.shape == before.shape and bool((abs(back - before) <= slack).all())


def _slack(rows: Floats) -> Floats:
    spread = np.ptp(rows, axis=0)
    return _ROUNDING * np.where(spread > 0, spread, 1) + _DIGITS * abs(rows).max(axis=0)


def _snapped(rows: Floats, real: Floats) -> Floats:
    """Take out the rounding, so that real rows are recognized and constants stay constant."""
    for cells, own, slack in zip(rows.T, real.T, _slack(real), strict=True):
        known = np.unique(own)
        nearest = known[np.searchsorted(known[:-1] / 2 + known[1:] / 2, cells)]
        np.copyto(cells, nearest, where=abs(cells - nearest) <= slack)
    return rows
