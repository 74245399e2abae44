"""The contrast engine: the estimate and the uncertainty of any weighted sum of arms.

The target is the contrast's mean over fresh datasets of the same size from the same source. Its
squared standard error is s^2 / trials + V. More trials shrink the first part, and only more real
rows shrink V. docs/statistics.md explains each term of V, and benchmarks/calibration checks them.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from synthtrial.base.arrays import Floats, Ints, inverse
from synthtrial.inference.evidence import Evidence
from synthtrial.inference.student import Estimate, least_error

_ROWS = 1.25  # times C, since a row also moves the others when it trains
_OVER_GUESS = 12  # the weight of T against a guess
_TRAINING = 2  # a T / W past this is ever more the generator's noise, and counts ever less
_STEADYING = 0.5  # times W / trials, for noise in C where a few pairs of rows decide a score
_FAINT = 0.15  # of balanced accuracy over chance; with less, class counts decide many calls
_FEW_ROWS = 100  # outside the largest class; with more, an SVM is less often at its edge


@dataclass(frozen=True)
class Terms:
    """Several contrasts, each of a few arms. Both arrays are contrasts x terms."""

    arms: Ints
    weights: Floats

    @classmethod
    def differences(cls, first: Any, second: Any, sign: int = 1) -> Self:
        """Each arm of `first` minus its arm in `second`, times `sign`. One arm may serve all."""
        arms = np.column_stack(np.broadcast_arrays(first, second)).astype(int)
        return cls(arms, np.broadcast_to([float(sign), -float(sign)], arms.shape))

    def of(self, by_arm: Floats) -> Floats:
        """The weighted sums of the rows of a matrix that has a row for each arm."""
        return np.einsum("ct,ct...->c...", self.weights, by_arm[self.arms])

    def variance(self, covariance: Floats) -> Floats:
        own = covariance[self.arms[:, :, None], self.arms[:, None, :]]
        variance = np.einsum("cs,cst,ct->c", self.weights, own, self.weights)
        # Arms that are alike leave only rounding.
        return np.where(variance > 1e-12 * np.abs(own).max(axis=(1, 2)), variance, 0.0)


@dataclass(frozen=True)
class Contrasts(Estimate):
    terms: Terms
    trial_variance: Floats
    data_variance: Floats
    rows_seen: Floats


def contrast(evidence: Evidence, terms: Terms, against_guess: bool = False) -> Contrasts:
    trials = evidence.trials
    spread = terms.variance(evidence.between_trials)
    data = np.sum([*variance_terms(evidence, terms, spread, against_guess).values()], axis=0)
    df = np.full(len(spread), max(evidence.units_seen - 1.0, 1.0))
    if not evidence.one_holdout:
        df = np.minimum(df, trials - 1)
    elif trials > 1:  # Welch and Satterthwaite's, since either part may be the larger
        share = np.divide(data, data + spread / trials, out=np.ones(len(df)), where=spread > 0)
        df = 1 / (share**2 / df + (1 - share) ** 2 / (trials - 1))
    pairs = terms.arms[:, 0], terms.arms[:, 1]
    rows_seen = evidence.rows_seen[pairs]
    # A lone holdout of n rows can show no difference although 3.7 / n of all rows have one.
    least = evidence.metric.weights.least * (1 + evidence.one_holdout) * evidence.ties[pairs]
    floor = least_error(np.maximum(least / rows_seen, 1e-12), df)  # so that no error is 0
    error = np.maximum(np.sqrt(spread / trials + data), floor)
    difference = terms.of(evidence.scores.mean(axis=1))
    difference[np.abs(difference) < 1e-14] = 0.0  # equal scores, summed in another order
    return Contrasts(difference, error, df, terms, spread, data, rows_seen)


def variance_terms(
    evidence: Evidence, terms: Terms, spread: Floats, against_guess: bool = False
) -> dict[str, Floats]:
    """The terms of V, given s^2. Of one holdout, only the sampling of its rows is left to chance.

    Where an arm draws its borders cannot lift it above a guess unless it has learned something. So
    a contrast against a guess needs no terms for that.
    """
    trials, metric, calls = evidence.trials, evidence.metric, evidence.calls
    within, mean = terms.variance(evidence.same_trial), terms.variance(evidence.mean_trial)
    lasting = mean if trials == 1 else (trials * mean - within) / (trials - 1)
    rows = lasting.clip(0)
    by_class, units = terms.of(evidence.class_parts), evidence.class_units
    by_class, units = by_class[:, units > 0], units[units > 0]
    found: dict[str, Floats] = {"classes": by_class**2 @ (1 / units) * metric.follows_mix}
    if evidence.one_holdout:
        free = max(evidence.units_seen - len(units), 1)  # the classes' means were estimated
        return found | {"rows": rows * evidence.units_seen / free}
    found["rows"] = _ROWS * rows
    shared = (spread - within + lasting).clip(0) * inverse(within)
    training = rows * np.minimum(shared, _TRAINING**2 * inverse(shared))
    if against_guess:
        return found | {"training": _OVER_GUESS * training}
    at_edge = np.minimum((np.abs(terms.weights) * calls.gives_up[terms.arms]).sum(axis=1), 1)
    moved = np.abs(terms.of(calls.shares)).sum(axis=1)
    one_way = (moved * inverse(terms.variance(calls.agreement))).clip(at_edge, 1)
    faint = (1 - calls.learned[terms.arms].max(axis=1) / _FAINT).clip(0, 1)
    found |= {
        "borders": metric.weights.borders * one_way**2 * rows,
        "training": metric.weights.training * one_way * training,
        "faint": metric.weights.faint * one_way * faint * spread,
        "holdout": metric.weights.holdout * within,
    }
    if metric.needs_order:
        stake = at_edge * evidence.skill[terms.arms].max(axis=1).clip(0)
        few = min(_FEW_ROWS / max(units.sum() - units.max(), 1), 1)
        found |= {"steadying": _STEADYING * within / trials, "edge": few * (stake / 4) ** 2}
    return found


def arm_covariance(evidence: Evidence) -> Floats:
    """How the arms' estimates move together. Only the correlations that it implies are used."""
    by_class = (
        evidence.class_parts * (1 / evidence.class_units[evidence.class_units > 0]).mean() ** 0.5
    )
    covariance = evidence.between_trials / evidence.trials + evidence.mean_trial
    return covariance + by_class @ by_class.T
