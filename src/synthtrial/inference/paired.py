"""Paired tests of attempts against one baseline, over the rows of one holdout."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal, get_args

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.inference.multiplicity import holm
from synthtrial.inference.tails import sign_test
from synthtrial.inference.workload import distinct_rows

Alternative = Literal["two-sided", "greater", "less"]

_BISECTIONS = 50


@dataclass(frozen=True)
class PairedTest:
    """One attempt against the baseline. The interval is two-sided and not adjusted."""

    wins: int  # rows that only the attempt gets right
    losses: int  # rows that only the baseline gets right
    difference: float  # in accuracy, attempt minus baseline
    ci_low: float
    ci_high: float
    p_value: float
    p_adjusted: float


def paired_tests(
    baseline: Bools,
    attempts: Bools,
    *,
    alternative: Alternative = "two-sided",
    alpha: float = 0.05,
) -> tuple[PairedTest, ...]:
    """Test each column of `attempts` (rows x attempts, true where right) against `baseline`.

    An attempt's own p is McNemar's exact test, adjusted by Holm's method over the distinct
    attempts. Flipping the rows' signs for all attempts at once would use their correlation, but
    is not valid: a shared baseline makes a row's differences skewed, and false alarms exceed alpha.
    """
    if alternative not in get_args(Alternative):
        raise UserError(f"alternative must be one of {', '.join(get_args(Alternative))}.")
    rows = len(baseline)
    if not rows or len(attempts) != rows:
        raise UserError(f"The baseline has {rows} rows and the attempts have {len(attempts)}.")
    by_attempt = np.asarray(attempts, dtype=np.int8).reshape(rows, -1).T
    differences, positions = distinct_rows(by_attempt - np.asarray(baseline, np.int8))
    wins, losses = (differences > 0).sum(axis=1), (differences < 0).sum(axis=1)

    own = np.array([_mcnemar(*pair, alternative) for pair in zip(wins, losses, strict=True)])
    low, high = difference_interval(wins, losses, rows, alpha)
    columns = (wins, losses, (wins - losses) / rows, low, high, own, holm(own))
    return tuple(PairedTest(*(column[at].item() for column in columns)) for at in positions)


def difference_interval(wins: Ints, losses: Ints, rows: int, alpha: float) -> tuple[Floats, Floats]:
    """Tango's score interval for a difference of paired proportions, continuity corrected."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    return -_upper_limit(losses, wins, rows, z), _upper_limit(wins, losses, rows, z)


def p_at_least(wins: int, losses: int, rows: int, gap: float) -> float:
    """The p of the interval's own test, against the difference being `gap` or more."""
    excess, spread = _score(wins, losses, rows, gap)
    return NormalDist().cdf(-excess / spread) if spread else 1.0


def _score(wins: Any, losses: Any, rows: int, gap: Any) -> tuple[Any, Any]:
    """By how many rows the difference falls short of `gap`, and the spread that chance gives."""
    # The likeliest rate of losses, given this gap, is the larger root of a quadratic.
    linear = wins + losses - (2 * rows - wins + losses) * gap
    discriminant = np.maximum(linear**2 + 8 * rows * losses * gap * (1 - gap), 0)
    loss_rate = (linear + np.sqrt(discriminant)) / (4 * rows)
    spread = np.sqrt(rows * np.maximum(2 * loss_rate + gap * (1 - gap), 0))
    return rows * gap - (wins - losses) - 1, spread


def _upper_limit(wins: Ints, losses: Ints, rows: int, z: float) -> Floats:
    """Bisect for the largest difference that the score test does not reject."""
    inside, outside = (wins - losses) / rows, np.ones(len(wins))
    for _ in range(_BISECTIONS):
        gap = (inside + outside) / 2
        excess, spread = _score(wins, losses, rows, gap)
        rejected = excess > z * spread
        inside, outside = np.where(rejected, inside, gap), np.where(rejected, gap, outside)
    return outside


def _mcnemar(wins: int, losses: int, alternative: Alternative) -> float:
    if alternative == "two-sided":
        return min(1.0, 2 * sign_test(max(wins, losses), min(wins, losses)))
    return sign_test(wins, losses) if alternative == "greater" else sign_test(losses, wins)
