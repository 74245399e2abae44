"""Exact tail probabilities of counts, summed as logarithms so that tiny ones survive."""

import numpy as np

from synthtrial.base.arrays import Floats

SMALLEST_P = float(np.finfo(np.float64).tiny)


def sign_test(wins: int, losses: int) -> float:
    """The chance that a fair coin wins at least this often."""
    log_factorial = log_factorials(wins + losses)
    return float(as_p(log_upper_tail(-log_factorial - log_factorial[::-1])[wins]))


def log_upper_tail(log_weights: Floats) -> Floats:
    """log P(X >= x) for each x, from the unnormalized log probabilities of ascending values."""
    tail = np.logaddexp.accumulate(log_weights[::-1])[::-1]
    return tail - tail[0]


def log_factorials(largest: int) -> Floats:
    return np.append(0.0, np.cumsum(np.log(np.arange(1, largest + 1))))


def as_p(log_p: Floats) -> Floats:
    return np.maximum(np.exp(log_p), SMALLEST_P)
