"""Draws from each class's normal distribution: its mean and its covariance, with no ridge.

A draw is mean + coefficients @ factor, where factor.T @ factor is the covariance. Unless a class
has many more rows than columns, its centred rows are the factor, so no covariance is ever formed.
Otherwise the factor comes from the symmetric root of the correlation matrix. Both change smoothly
with the data, keep draws in the rows' affine span and keep a constant column exactly constant.
"""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.generators.per_class import ClassGenerator

TALL = 2  # rows per column above which a square factor is the cheaper one


class GaussianGenerator(ClassGenerator):
    """Samples each class from the normal distribution with that class's mean and covariance."""

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        return draw(rows, count, rng).expand(rows)


@dataclass(frozen=True)
class ClassDraws:
    """One class's draws. Without a `model`, the mean and the factor come from its training rows."""

    coefficients: Floats
    model: Floats | None  # the mean, stacked on a square factor

    def expand(self, rows: Floats) -> Floats:
        mean, factor = centred(rows) if self.model is None else (self.model[0], self.model[1:])
        return mean + self.coefficients @ factor


def draw(rows: Floats, count: int, rng: np.random.Generator) -> ClassDraws:
    model = None
    if len(rows) > TALL * rows.shape[1]:
        mean, factor = centred(rows)
        model = np.vstack([mean, _square_factor(factor)])
    rank = len(rows) if model is None else rows.shape[1]
    return ClassDraws(rng.standard_normal((count, rank), dtype=np.float32), model)


def centred(rows: Floats) -> tuple[Floats, Floats]:
    """The mean, and the deviations from it scaled to be a factor of the covariance."""
    deviations = rows - rows[0]  # exactly 0 in a constant column, which a plain mean would not give
    shift = deviations.mean(axis=0)
    deviations -= shift
    deviations *= factor_scale(len(rows))
    return rows[0] + shift, deviations


def factor_scale(rows: int) -> float:
    return max(rows - 1, 1) ** -0.5


def _square_factor(factor: Floats) -> Floats:
    covariance = factor.T @ factor
    spread = np.sqrt(covariance.diagonal())
    divisor = np.where(spread > 0, spread, 1.0)
    values, vectors = np.linalg.eigh(covariance / divisor / divisor[:, None])
    values[values < len(values) * np.finfo(float).eps * values[-1]] = 0.0
    return (vectors * np.sqrt(values)) @ vectors.T * spread
