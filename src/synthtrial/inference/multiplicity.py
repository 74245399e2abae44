"""Adjust p-values for the size of their family."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from synthtrial.base.arrays import Floats


def adjusted(p_values: Floats, correction: str) -> Floats:
    """One family's q-values. A failed test (NaN) stays NaN, and still counts in the family."""
    if len(p_values) < 2:
        return p_values.copy()
    # statsmodels loads all of scipy.stats, which a family of one never needs.
    from statsmodels.stats.multitest import multipletests

    failed = np.isnan(p_values)
    q_values = multipletests(np.where(failed, 1.0, p_values), method=correction)[1]
    return np.where(failed, np.nan, q_values)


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
    penalty = (1 / np.arange(1, size + 1)).sum() if correction == "fdr_by" else 1.0
    return alpha * (found + 1) / size / penalty
