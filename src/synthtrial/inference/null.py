"""A histogram of the sign-flip test's null distribution, for drawing."""

import math

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.inference.lattice import whole_steps

MOST_BINS = 200
_RESOLUTION = 2_000  # grid steps in one standard deviation of the sum, at most
_DEVIATIONS = 5


def null_histogram(differences: Floats) -> tuple[Floats, Floats]:
    """Values of the mean difference under random signs, and their probabilities.

    Inverts the characteristic function on a grid. Differences without a coarse common step are
    rounded to the grid, and tails past five standard deviations are left off.
    """
    sizes = np.abs(differences)
    if not sizes.any():
        return np.zeros(1), np.ones(1)
    steps = whole_steps(sizes)
    if steps is None or np.linalg.norm(steps) > _RESOLUTION:
        steps = np.rint(sizes * _RESOLUTION / np.linalg.norm(sizes)).astype(np.int64)
    total = int(steps.sum())
    low = max(0, math.ceil((total - _DEVIATIONS * np.linalg.norm(steps)) / 2))
    taken = np.arange(low, total - low + 1)

    length = 2 << len(taken).bit_length()
    frequencies = np.arange(length // 2 + 1)
    # Each term's transform is a cosine times a phase, and the phases add up.
    cosines, product = np.cos(np.pi / length * np.arange(2 * length)), np.ones(len(frequencies))
    for step, count in zip(*np.unique(steps, return_counts=True), strict=True):
        product *= cosines[step * frequencies & (2 * length - 1)] ** int(count)
    transform = product * np.exp(-1j * np.pi / length * (total * frequencies % (2 * length)))
    chances = np.fft.irfft(transform, length)[taken % length].clip(0)

    width = math.ceil(len(taken) / MOST_BINS)
    starts = np.arange(0, len(taken), width)
    means = (2 * (taken[starts] + (width - 1) / 2) - total) * sizes.mean() / total
    return means, np.add.reduceat(chances, starts)
