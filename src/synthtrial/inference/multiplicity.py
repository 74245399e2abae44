"""Adjust p-values for the size of their family."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synthtrial.base.arrays import Floats, Ints


def adjusted(p_values: Floats, correction: str) -> Floats:
    """One family's q-values. A failed test (NaN) stays NaN, and still counts in the family."""
    failed = np.isnan(p_values)
    return np.where(failed, np.nan, _CORRECTIONS[correction](np.where(failed, 1.0, p_values)))


def holm(p_values: Floats) -> Floats:
    strongest_first = np.argsort(p_values, kind="stable")
    remaining = len(p_values) - np.argsort(strongest_first)
    return never_falling(np.minimum(remaining * p_values, 1), strongest_first)


def _step_up(p_values: Floats, penalty: float = 1.0) -> Floats:
    """Benjamini and Hochberg's adjustment, with every level divided by `penalty`."""
    strongest_first = np.argsort(p_values, kind="stable")
    levels = (np.argsort(strongest_first) + 1) / len(p_values) / penalty
    return np.minimum(-never_falling(-p_values / levels, strongest_first[::-1]), 1)


def _harmonic(size: int) -> float:
    return (1 / np.arange(1, size + 1)).sum()


# statsmodels has these too, but importing it takes longer than a small study.
_CORRECTIONS: dict[str, Callable[[Floats], Floats]] = {
    "fdr_bh": _step_up,
    "fdr_by": lambda p_values: _step_up(p_values, _harmonic(len(p_values))),
    "holm": holm,
    "bonferroni": lambda p_values: np.minimum(len(p_values) * p_values, 1),
}


def never_falling(p_values: Floats, order: Ints) -> Floats:
    raised = np.empty_like(p_values)
    raised[order] = np.maximum.accumulate(p_values[order])
    return raised


def adjusted_by_family(p_values: Floats, families: NDArray[Any], correction: str) -> Floats:
    q_values = np.empty(len(p_values))
    for family in set(families):
        members = families == family
        q_values[members] = adjusted(p_values[members], correction)
    return q_values


def next_level(q_values: Floats, alpha: float, correction: str) -> float:
    """The p-value that one more member of this family must reach to become significant."""
    size = len(q_values)
    found = min(int((q_values <= alpha).sum()), size - 1)
    if correction == "bonferroni":
        return alpha / size
    if correction == "holm":
        return alpha / (size - found)
    penalty = _harmonic(size) if correction == "fdr_by" else 1.0
    return alpha * (found + 1) / size / penalty
