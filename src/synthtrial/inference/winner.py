"""The accuracy to expect from the best attempt, once the luck that made it the best is gone."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from synthtrial.base.arrays import Bools
from synthtrial.inference.workload import batch_sizes, distinct_rows

_MOST_RESAMPLES = 2_000
_LEFT_OUT = 0.2


@dataclass(frozen=True)
class CorrectedAccuracy:
    estimate: float
    ci_low: float
    ci_high: float


def corrected_accuracy(
    correct: Bools, resamples: int, rng: np.random.Generator, alpha: float = 0.05
) -> CorrectedAccuracy:
    """Correct the best accuracy of attempts x rows (true where right) for having been picked.

    Each resample of the rows picks its own winner, which is scored on the rows left out
    (Tsamardinos et al. 2018). Resamples are drawn without replacement: a bootstrap's repeats make
    its picks worse than the real one, and its estimate too low where attempts really differ.

    The interval holds whichever attempt won. It runs from the winner's lower limit at
    alpha / attempts to its own upper limit, which picking can only raise.
    """
    distinct, _ = distinct_rows(correct)
    rows = distinct.shape[1]
    accuracy = float(distinct.sum(axis=1).max() / rows)
    luck = _luck(distinct, min(resamples, _MOST_RESAMPLES), rng)
    estimate = float(np.clip(accuracy - luck, 0, accuracy))
    low = wilson_interval(accuracy, rows, alpha / len(distinct))[0]
    high = wilson_interval(accuracy, rows, alpha)[1]
    return CorrectedAccuracy(estimate, min(low, estimate), high)


def wilson_interval(share: float, count: int, alpha: float) -> tuple[float, float]:
    """Wilson's score interval for a share of `count` cases, continuity corrected."""
    z = NormalDist().inv_cdf(1 - alpha / 2)

    def lower_limit(observed: float) -> float:
        hits = observed * count - 0.5
        if hits <= 0:
            return 0.0
        return (hits + z**2 / 2 - z * sqrt(hits * (1 - hits / count) + z**2 / 4)) / (count + z**2)

    return lower_limit(share), 1 - lower_limit(1 - share)


def _luck(correct: Bools, resamples: int, rng: np.random.Generator) -> float:
    """The overall winner's mean lead, on the rows left out, over each resample's own winner.

    Taking the lead, and not the score, removes resampling noise: an attempt that wins every
    resample keeps its accuracy exactly. Tied winners are averaged, so order does not matter.
    """
    right = correct.T.astype(np.float32)
    rows, totals = len(right), right.sum(axis=0)
    left_out = max(1, round(_LEFT_OUT * rows))
    marks = (np.arange(rows) < left_out).astype(np.float32)
    lead = 0.0
    for size in batch_sizes(resamples, max(right.shape)):
        outside = rng.permuted(np.tile(marks, (size, 1)), axis=1) @ right
        inside = totals - outside
        winners = inside == inside.max(axis=1, keepdims=True)
        picked = (outside * winners).sum(axis=1, dtype=np.float64) / winners.sum(axis=1)
        lead += (outside[:, totals == totals.max()].mean(axis=1, dtype=np.float64) - picked).sum()
    return lead / (resamples * left_out)
