"""Allow for having picked the best of several contrasts, by the distribution of their largest t."""

from functools import cache, cached_property

import numpy as np
from scipy.special import stdtr, stdtrit

from synthtrial.base.arrays import Floats
from synthtrial.inference.contrasts import Contrasts, Terms, arm_covariance
from synthtrial.inference.evidence import Evidence

_DRAWS = 8000


class LargestT:
    """Sampled with a fixed seed, and kept between its exact limits: one contrast, and Bonferroni.

    Settings on the same splits are strongly correlated, so it lies far below Bonferroni's.
    """

    def __init__(self, contrasts: Contrasts, noise: "Noise") -> None:
        self._count, self._df = len(contrasts.difference), float(contrasts.df.min())
        self._largest = (
            noise.largest(contrasts) * _stretch(self._df) if self._count > 1 else np.zeros(1)
        )

    def quantile(self, tail: float) -> float:
        """The value that the largest t exceeds with this chance."""
        least, most = -stdtrit(self._df, [tail, tail / self._count])
        return float(np.clip(np.quantile(self._largest, 1 - tail), least, most))

    def p_value(self, t: float) -> float:
        single = stdtr(self._df, -t)
        sampled = (1 + np.count_nonzero(self._largest >= t)) / (1 + len(self._largest))
        return float(np.clip(sampled, single, min(single * self._count, 1)))


class Noise:
    """Normal draws with the covariance of the arms' estimates."""

    def __init__(self, evidence: Evidence) -> None:
        self._covariance = arm_covariance(evidence)

    @cached_property
    def _draws(self) -> Floats:
        values, vectors = np.linalg.eigh(self._covariance)
        # The symmetric root changes smoothly with the data, so rounding cannot move a result.
        root = (vectors * np.sqrt(values.clip(0))) @ vectors.T
        return (root @ np.random.default_rng(0).standard_normal((len(root), _DRAWS))).astype(
            np.float32
        )

    def largest(self, contrasts: Contrasts) -> Floats:
        """For each draw, the largest of the contrasts, each in its own standard deviations."""
        variances = contrasts.terms.variance(self._covariance)
        varies = variances > 1e-10 * self._covariance.diagonal().max()
        spread = np.sqrt(np.where(varies, variances, np.inf))
        weights = (contrasts.terms.weights / spread[:, None]).astype(np.float32)
        return Terms(contrasts.terms.arms, weights).of(self._draws).max(axis=0)


@cache
def _stretch(df: float) -> Floats:
    """What turns normal draws into Student's."""
    return np.sqrt(df / np.random.default_rng(1).chisquare(df, _DRAWS))
