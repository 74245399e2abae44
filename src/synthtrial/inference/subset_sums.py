"""The chance that a random subset of whole numbers sums to no more than a bound."""

import math
from collections.abc import Mapping

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.inference.lattice import MOST_STEPS

_NEGLIGIBLE = 50.0  # terms below exp(-50) cannot change a double
_ALWAYS_COUNT = 200  # up to this many numbers, counting is the faster method
_SHORT_SHIFT = 12
_SHORT_INTEGER_BITS = 6_000


def lower_tail(repeats: Mapping[int, int], bound: int) -> tuple[float, int] | None:
    """P(sum <= bound) as (m, e), meaning m * 2**e, so that it cannot underflow.

    `repeats` maps each positive number to how often it occurs. Each is taken with chance 1/2.
    Returns None if the work would be too much, which takes a total above `MOST_STEPS`.
    """
    n = sum(repeats.values())
    if n * (bound + 1) <= _SHORT_INTEGER_BITS and n <= _ALWAYS_COUNT:
        return _count_in_one_integer(repeats, bound, n + 2), -n
    usable = {size: count for size, count in sorted(repeats.items()) if size <= bound}
    if sum(usable.values()) > _ALWAYS_COUNT:
        sizes = np.array(list(usable), dtype=float)
        counts = np.array(list(usable.values()), dtype=float)
        tilt, chances = _tilt(sizes, counts, bound)
        # With few numbers in play many frequencies matter, but the subsets can be counted.
        if counts @ (chances * (1 - chances)) > 25:
            if min(counts @ sizes, 2 * _radius(sizes, counts)) > MOST_STEPS:
                return None
            log2_subsets = _log_subsets_by_inversion(sizes, counts, bound, tilt) / math.log(2)
            return 2 ** (log2_subsets % 1), math.floor(log2_subsets) - n
    reach = min(bound, total := sum(size * count for size, count in usable.items()))
    return (_count_subsets(usable, reach), -n) if total <= MOST_STEPS else None


def _count_in_one_integer(repeats: Mapping[int, int], bound: int, bits: int) -> float:
    """The recursion below with x = 2**bits, which spares short studies NumPy's cost per call."""
    ways, kept = 1, (1 << bits * (bound + 1)) - 1
    for size, count in repeats.items():
        for _ in range(count if size <= bound else 0):
            ways = (ways + (ways << bits * size)) & kept
    # As with casting out nines, the remainder is the sum of the digits.
    return float(ways % ((1 << bits) - 1))


def _count_subsets(repeats: Mapping[int, int], bound: int) -> float:
    """Streitberg and Roehmel's shift recursion: multiply out the product of (1 + x**size)."""
    ways = np.zeros(bound + 1)
    ways[0] = 1.0
    reach = 1
    for size, count in repeats.items():
        if size <= _SHORT_SHIFT and 2 < count <= _ALWAYS_COUNT:
            # All the shifts of one small size at once, by the binomial theorem.
            binomials = [1]
            for taken in range(count):
                binomials.append(binomials[-1] * (count - taken) // (taken + 1))
            power = np.zeros(size * count + 1)
            power[::size] = binomials
            product = np.convolve(ways[:reach], power)[: bound + 1]
            reach = len(product)
            ways[:reach] = product
            continue
        for _ in range(count):
            reach = min(reach + size, bound + 1)
            ways[size:reach] += ways[: reach - size]
    return float(ways.sum())


def _tilt(sizes: Floats, counts: Floats, bound: int) -> tuple[float, Floats]:
    """The tilt at which subsets sum to about `bound`, and each size's chance of being taken then.

    Newton's method rises to it from below. Any tilt gives the same answer, and this one only keeps
    rounding small, so it stops within a third of a standard deviation.
    """
    tilt = 0.0
    while True:
        odds = np.exp(-tilt * sizes)
        chances = odds / (1 + odds)
        means = counts * sizes * chances
        excess = means.sum() - bound
        variance = means @ (sizes * (1 - chances))
        if excess <= math.sqrt(variance) / 3:
            return tilt, chances
        tilt += excess / variance


def _radius(sizes: Floats, counts: Floats) -> float:
    """By Hoeffding's inequality, a sum lies this close to its mean under any tilt."""
    return math.sqrt(_NEGLIGIBLE / 2 * (counts @ sizes**2))


def _log_subsets_by_inversion(sizes: Floats, counts: Floats, bound: int, tilt: float) -> float:
    """The log of the same count, from the discrete Fourier transform of the tilted distribution.

    Tilting moves the distribution's centre to the bound, so a far tail keeps its relative
    precision. Only the window that holds its mass is computed, and
    log |1 - q + q exp(iw)| <= -q (1 - q) (1 - cos w) picks out the few frequencies that matter.
    """
    odds = np.exp(-tilt * sizes)
    chances = odds / (1 + odds)
    centre = (counts * sizes) @ chances
    radius = _radius(sizes, counts)
    low = max(0, math.floor(centre - radius))
    high = min(int(counts @ sizes), math.ceil(centre + radius))
    length = 1 << (high - low).bit_length()
    whole = sizes.astype(np.int64)

    spreads = counts * chances * (1 - chances)
    decay = spreads.sum() - np.fft.rfft(np.bincount(whole, spreads, length)).real
    live = np.flatnonzero(decay < _NEGLIGIBLE)
    transform = np.zeros(length // 2 + 1, dtype=complex)
    for block in np.array_split(live, 1 + len(live) * len(sizes) // 1_000_000):
        turns = np.exp(-2j * np.pi / length * (np.outer(block, whole) % length))
        transform[block] = ((1 - chances + chances * turns) ** counts).prod(axis=1)

    sums = np.arange(low, min(bound, high) + 1)
    tilted = np.fft.irfft(transform, length)[sums % length]
    tail = tilted @ np.exp(-tilt * (bound - sums))
    return math.log(tail) + tilt * bound + float(counts @ np.log1p(odds))
