"""A class's rows about their mean, for the generators that build on the normal distribution."""

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.generators.gaussian import centred, draw, factor_scale


def standardized(rows: Floats) -> tuple[Floats, Floats]:
    """The z-scores of the columns that vary, and every column's standard deviation."""
    factor = centred(rows)[1]
    spread = np.linalg.norm(factor, axis=0)
    return factor[:, spread > 0] / (spread[spread > 0] * factor_scale(len(rows))), spread


def normal_noise(rows: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Normal draws with mean 0 and the covariance of `rows`."""
    deviations = centred(rows)[1] / factor_scale(len(rows))
    return draw(deviations, count, rng).expand(deviations)
