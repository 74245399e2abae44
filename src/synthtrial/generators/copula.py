"""A Gaussian copula: each column's own distribution, with the correlations of its normal scores.

Ranks become normal scores, draws with the scores' correlations become uniform, and those are read
off each column's sorted values: between neighbours, or at one of them if all are whole numbers.
A category's code is such a number, so categories keep their shares.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from synthtrial.base.arrays import Floats
from synthtrial.generators.per_class import ClassGenerator
from synthtrial.generators.spread import normal_noise, standardized

_CELLS_AT_ONCE = 1 << 18


class CopulaGenerator(ClassGenerator):
    """Keeps skewed and bounded columns as they are: no draw leaves its class's range."""

    INDICATORS = False

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        scores = ndtri(pd.DataFrame(rows).rank().to_numpy() / (len(rows) + 1))
        spread = standardized(scores)[1]
        drawn = normal_noise(scores / np.where(spread > 0, spread, 1.0), count, rng)
        return read_off(np.sort(rows, axis=0), drawn)


def read_off(ordered: Floats, scores: Floats) -> Floats:
    """Overwrite normal scores with the values at their places in each sorted column."""
    fractional = (ordered % 1 != 0).any(axis=0)
    step = max(1, _CELLS_AT_ONCE // ordered.shape[1])
    for part in np.split(scores, range(step, len(scores), step)):
        places = (ndtr(part) * len(ordered) - 0.5).clip(0, len(ordered) - 1)
        part[:] = _between(ordered, np.where(fractional, places, places.round()))
    return scores


def _between(ordered: Floats, places: Floats) -> Floats:
    below = places.astype(int)
    low = np.take_along_axis(ordered, below, axis=0)
    high = np.take_along_axis(ordered, np.minimum(below + 1, len(ordered) - 1), axis=0)
    return low + (places - below) * (high - low)
