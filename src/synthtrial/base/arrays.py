"""Array types for annotations, sums by group, and division by what may be 0."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def sums_by(groups: Ints, values: NDArray[Any], count: int) -> Floats:
    """`np.bincount` for each row of `values`. `groups` is one row for all, or one for each."""
    offsets = count * np.arange(len(values))[:, np.newaxis]
    flat = np.bincount((groups + offsets).ravel(), values.ravel(), count * len(values))
    return np.asarray(flat, float).reshape(-1, count)


def inverse(values: NDArray[Any]) -> Floats:
    """1 over each positive value, and 0 for the others."""
    return 1 / np.where(values > 0, values, np.inf)
