"""Draws from a kernel density estimate: a training row, plus normal noise.

The kernel is that of SciPy's `gaussian_kde`: the class's covariance times the squared bandwidth.
Unlike SciPy's, this one allows a singular covariance.
"""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.generators.per_class import ClassGenerator, check_between
from synthtrial.generators.spread import normal_noise


@dataclass(eq=False)
class KdeGenerator(ClassGenerator):
    """`bandwidth` is in standard deviations. By default it follows Scott's rule."""

    bandwidth: float | None = None

    def check_params(self) -> None:
        check_between("bandwidth", self.bandwidth, 0, 100)

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        scott = len(rows) ** (-1 / (np.count_nonzero(np.ptp(rows, axis=0)) + 4))
        drawn = normal_noise(rows, count, rng)
        drawn *= scott if self.bandwidth is None else self.bandwidth
        drawn += rows[rng.integers(len(rows), size=count)]
        return drawn
