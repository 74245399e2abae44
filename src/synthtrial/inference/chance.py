"""Is an attempt right more often than it would be if the holdout's labels were shuffled?

Attempts that predict different class mixes have different chance levels and spreads. The raw
maximum of accuracy would be ruled by those that favour the largest class, so each count of right
rows is first put on the scale of its own attempt's null distribution.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.inference.multiplicity import holm
from synthtrial.inference.stepdown import westfall_young
from synthtrial.inference.tails import as_p, log_factorials, log_upper_tail
from synthtrial.inference.workload import batch_sizes, distinct_rows

_CACHED_CELLS = 2**15
_LEAST_SKEW = 1e-3


@dataclass(frozen=True)
class ChanceTests:
    """One value for each attempt."""

    expected: Floats  # mean accuracy over all shuffles
    p_values: Floats
    p_adjusted: Floats
    exact: bool  # whether `p_values` are exact, as with two classes, or sampled


def chance_tests(
    labels: Ints, attempts: Ints, resamples: int, rng: np.random.Generator
) -> ChanceTests:
    """Permutation tests of `attempts` (attempts x rows). Classes are coded from 0."""
    distinct, positions = distinct_rows(attempts)
    classes = int(max(labels.max(), distinct.max(), 1)) + 1
    sizes = np.bincount(labels, minlength=classes)
    mixes = np.array([np.bincount(attempt, minlength=classes) for attempt in distinct])
    correct = (distinct == labels).sum(axis=1)
    shuffled = _shuffled_correct(labels, distinct, classes, resamples, rng)
    if classes == 2:
        own, adjusted = _two_classes(sizes, mixes, correct, shuffled)
    else:
        own, adjusted = _many_classes(sizes, mixes, correct, shuffled)
    expected = mixes @ sizes / len(labels) ** 2
    return ChanceTests(expected[positions], own[positions], adjusted[positions], classes == 2)


def _two_classes(
    sizes: Ints, mixes: Ints, correct: Ints, shuffled: Iterable[Ints]
) -> tuple[Floats, Floats]:
    """Each own p is Fisher's exact one, and the statistic is the smallest of them.

    Complete enumeration would give an adjusted p between the attempt's own and Holm's. The
    sampled value is held to that range, which also lets it fall below 1 / resamples.
    """
    negatives, positives = sizes
    rows = negatives + positives
    log_factorial = log_factorials(rows)
    called_positive, positions = np.unique(mixes[:, 1], return_inverse=True)
    log_p = np.zeros((len(called_positive), rows + 1))
    for table, called in zip(log_p, called_positive, strict=True):
        hits = np.arange(max(0, called - negatives), min(called, positives) + 1)
        rejections = negatives - called + hits
        cells = (hits, called - hits, positives - hits, rejections)
        log_weights = -np.sum([log_factorial[cell] for cell in cells], axis=0)
        table[hits + rejections] = log_upper_tail(log_weights)
    own = as_p(log_p[positions, correct])
    # In single precision, equal p-values that were reached by different sums tie.
    surprise, starts = -log_p.astype(np.float32), positions * (rows + 1)
    null = (surprise.take(starts[:, None] + batch) for batch in shuffled)
    return own, np.clip(westfall_young(surprise.take(starts + correct), null), own, holm(own))


def _many_classes(
    sizes: Ints, mixes: Ints, correct: Ints, shuffled: Iterable[Ints]
) -> tuple[Floats, Floats]:
    """Own p-values are sampled, and too coarse to rank attempts by: `_surprise` ranks them."""
    rows = int(sizes.sum())
    moments = zip(*null_moments(sizes, mixes), strict=True)
    surprise = np.array([_surprise(rows, *three) for three in moments])
    starts = np.arange(len(mixes)) * (rows + 1)
    as_good = np.ones(len(mixes))
    resamples = 1

    def tallied() -> Iterator[Floats]:
        nonlocal as_good, resamples
        for batch in shuffled:
            as_good += (batch >= correct[:, None]).sum(axis=1)
            resamples += batch.shape[1]
            yield surprise.take(starts[:, None] + batch)

    adjusted = westfall_young(surprise.take(starts + correct), tallied())
    return as_good / resamples, adjusted


def null_moments(sizes: Ints, mixes: Ints) -> tuple[Floats, Floats, Floats]:
    """The exact mean, variance and third central moment of the right rows under shuffling.

    The j-th factorial moment counts the ways to pair j predictions with j labels of their own
    class, in order, over the ways to pick j labels.
    """
    rows = float(sizes.sum())
    one = mixes * sizes.astype(np.float64)
    two = one * (mixes - 1) * (sizes - 1)
    three = two * (mixes - 2) * (sizes - 2)
    # Cumulant-like terms add over classes, where the counts themselves would convolve.
    a, b = one.sum(axis=1), (two - one**2).sum(axis=1)
    c = (three - 3 * two * one + 2 * one**3).sum(axis=1)
    mean = a / rows
    second = (b + a**2) / (rows * (rows - 1))
    third = (c + 3 * a * b + a**3) / (rows * (rows - 1) * max(rows - 2, 1))
    variance = second + mean - mean**2
    return mean, variance, third + 3 * second + mean - 3 * mean * variance - mean**3


def _surprise(rows: int, mean: float, variance: float, third: float) -> Floats:
    """For 0 to `rows` right rows, a z-score that allows for the null distribution's skew.

    It is the signed root deviance of a Poisson variable with that skew. Any increasing function
    of the count keeps the test valid; this one shares its power evenly among the attempts.
    """
    spread = np.sqrt(max(variance, 1 / rows**2))
    skew = max(third / spread**3, _LEAST_SKEW)
    excess = np.maximum((np.arange(rows + 1) - 0.5 - mean) / spread * skew, -1 + 1e-9)
    deviance = 2 * np.maximum((1 + excess) * np.log1p(excess) - excess, 0)
    return (np.sign(excess) * np.sqrt(deviance) / skew).astype(np.float32)


def _shuffled_correct(
    labels: Ints, attempts: Ints, classes: int, resamples: int, rng: np.random.Generator
) -> Iterator[Ints]:
    """Batches (attempts x resamples) of the number of right rows under shuffled labels.

    Rows are compared 64 at a time, one bit of the class code after another, so the cost grows
    with the logarithm of the number of classes.
    """
    rows = len(labels)
    predicted = _bit_planes(attempts, classes)
    for size in batch_sizes(resamples, max(attempts.shape)):
        shuffles = np.tile(labels.astype(np.intp), (size, 1))
        truth = _bit_planes(rng.permuted(shuffles, axis=1, out=shuffles), classes)
        wrong = np.zeros((len(attempts), size), dtype=np.uint32)
        step = max(1, _CACHED_CELLS // size)
        for start in range(0, len(attempts), step):
            block = slice(start, start + step)
            for ours, theirs in zip(predicted[:, :, block, None], truth, strict=True):
                differs = ours[0] ^ theirs[0]
                for bit in range(1, len(ours)):
                    differs |= ours[bit] ^ theirs[bit]
                wrong[block] += np.bitwise_count(differs)
        yield np.subtract(rows, wrong, out=wrong)


def _bit_planes(codes: Ints, classes: int) -> Ints:
    """Pack vectors x rows of class codes into 64-row words x bits of the code x vectors."""
    vectors, rows = codes.shape
    padded = np.zeros((vectors, rows + -rows % 64), dtype=np.min_scalar_type(classes))
    padded[:, :rows] = codes
    bits = range((classes - 1).bit_length())
    planes = np.array([np.packbits(padded & (1 << bit), axis=1) for bit in bits])
    return np.ascontiguousarray(planes.view(np.uint64).transpose(2, 0, 1))
