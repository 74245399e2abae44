"""Tests and intervals from an estimate, its standard error and Student's t."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from synthtrial.base.arrays import Floats

_SMALLEST_P = np.finfo(float).tiny


@dataclass(frozen=True)
class Estimate:
    """Differences with their standard errors and degrees of freedom, as arrays that broadcast."""

    difference: Floats
    error: Floats
    df: Floats

    def half_width(self, alpha: float) -> Floats:
        return -stdtrit(self.df, alpha / 2) * self.error

    def p_different(self) -> Floats:
        return 2 * self._above(np.abs(self.difference))

    def p_above(self, level: float) -> Floats:
        """Against the hypothesis that the difference is at most `level`."""
        return self._above(self.difference - level)

    def p_below(self, level: float) -> Floats:
        return self._above(level - self.difference)

    def p_equivalent(self, margin: float) -> Floats:
        """The larger p of the two one-sided tests against the margin."""
        return self._above(margin - np.abs(self.difference))

    def _above(self, distance: Floats) -> Floats:
        return np.maximum(stdtr(self.df, -distance / self.error), _SMALLEST_P)


def least_error(reach: Floats, df: Floats) -> Floats:
    """The standard error at which a 95% interval reaches so far to each side."""
    return reach / stdtrit(df, 0.975)


def paired_differences(a: Floats, b: Floats) -> Floats:
    """a - b, and exactly 0 where equal scores, reached by different routes, differ by rounding."""
    return np.where(np.abs(a - b) <= 1e-14 * np.abs(a), 0.0, a - b)


def trial_variance(differences: Floats) -> Floats:
    """The variance along the last axis: exactly 0 where only rounding varies."""
    constant = np.ptp(differences, axis=-1) <= 1e-10 * np.abs(differences).max(axis=-1)
    return np.where(constant, 0.0, differences.var(axis=-1, ddof=1))


def corrected_t(
    differences: Floats, holdout_per_train: Floats | float, rows_seen: Floats
) -> Estimate:
    """Nadeau and Bengio's corrected resampled t, with trials along the last axis.

    It is undefined for differences that do not vary, which get the rule of three.
    """
    trials = differences.shape[-1]
    variance = trial_variance(differences) * (1 / trials + holdout_per_train)
    df = np.full(variance.shape, trials - 1.0)
    error = np.where(variance == 0, least_error(3 / rows_seen, df), np.sqrt(variance))
    return Estimate(differences.mean(axis=-1), error, df)
