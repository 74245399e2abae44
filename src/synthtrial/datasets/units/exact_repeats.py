"""Tell rows that were repeated from rows that coincide by chance.

Where columns are so coarse that rows coincide, they also miss each other narrowly, by a single
cell. A row that was copied has its exact twins, and no such near miss.
"""

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.datasets.row_hashes import row_hashes
from synthtrial.datasets.sampling import sample

STRAYS = 0.02  # twins in a smaller share of the rows change nothing
_FEWEST = 3  # one or two rows that recur, such as a row of zeros, are a trait of the source
_PROBES = 64
_COARSE = 20  # distinct values
_SAMPLE = 1000


def beyond_chance(values: Floats, firsts: Ints, twins: Ints, least: float) -> bool:
    """Whether `least` twins or more are unexplained.

    `firsts` holds one row of each kind, and `twins` the rows of that kind that count as repeats.
    """
    repeated = np.flatnonzero(twins)
    if twins.sum() < least or len(repeated) < _FEWEST:
        return False
    rng = np.random.default_rng(0)
    probes = sample(repeated, _PROBES, rng)
    lone = _has_no_near_miss(values[firsts], probes, rng)
    share = twins[probes[lone]].sum() / twins[probes].sum()
    return bool(lone.sum() >= _FEWEST and lone.mean() > 0.5 and share * twins.sum() >= least)


def _has_no_near_miss(rows: Floats, probes: Ints, rng: np.random.Generator) -> Bools:
    """A near miss differs in one cell, or in two coarse ones, as a one-hot category does."""
    rows[np.isnan(rows)] = np.inf
    ordered = np.sort(rows[sample(np.arange(len(rows)), _SAMPLE, rng)], axis=0)
    levels = 1 + (ordered[1:] != ordered[:-1]).sum(axis=0)
    cost = np.where(levels <= min(_COARSE, len(rows) / 2), 1, 2)
    # A row that differs in two cells at most has a third of the columns in common.
    thirds = [
        row_hashes(rows[:, start::3]) if start < rows.shape[1] else np.zeros(len(rows))
        for start in range(3)
    ]
    lone = np.ones(len(probes), dtype=bool)
    for place, probe in enumerate(probes):
        near = np.flatnonzero(np.logical_or.reduce([part == part[probe] for part in thirds]))
        for start in range(0, len(near), _SAMPLE):
            costs = (rows[near[start : start + _SAMPLE]] != rows[probe]) @ cost
            if ((costs > 0) & (costs <= 2)).any():
                lone[place] = False
                break
    return lone
