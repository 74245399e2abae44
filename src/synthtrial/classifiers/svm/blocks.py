"""Training rows as the solvers read them, stored once for all pairs of classes.

A block is one class's real rows, or its generated rows. It keeps the columns that vary in it as
float32 deviations from a float64 origin, in a unit of their own, so neither a large offset nor an
extreme scale costs precision. Its moments give any pair's standardization without a copy of rows.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.svm.compiled import compiled


@dataclass(frozen=True)
class Moments:
    count: int
    mean: Floats
    squares: Floats  # summed squared deviations from the mean


class Block:
    """Rows that equal `origin`, plus `unit * deviations` in the `varying` columns."""

    repeats: Ints | None = None  # how often each row counts, if not once

    def __init__(self, origin: Floats, varying: Ints, unit: Floats, deviations: Floats) -> None:
        self.origin, self.varying, self.unit, self.deviations = origin, varying, unit, deviations
        self.moments = Moments(len(deviations), *_moments(origin, varying, unit, deviations))

    @classmethod
    def of_rows(cls, rows: Floats, members: Ints | None = None) -> "Block":
        """All the rows, or those at `members`."""
        members = np.arange(len(rows)) if members is None else members
        return cls(*_shrink(np.ascontiguousarray(rows, dtype=np.float64), members))

    def repeated(self, repeats: Ints) -> "Block":
        """A block that fits as if each row stood in it so many times, at the cost of one."""
        block, count = copy(self), int(repeats.sum())
        shift = repeats @ self.deviations / count
        mean, squares = self.origin.copy(), np.zeros(len(self.origin))
        mean[self.varying] += self.unit * shift
        squares[self.varying] = self.unit**2 * (repeats @ (self.deviations - shift) ** 2)
        block.repeats, block.moments = repeats, Moments(count, mean, squares)
        return block


def standardization(parts: Sequence[Moments]) -> tuple[Floats, Floats]:
    """The pooled mean, and 1 over the pooled standard deviation (0 for a constant column)."""
    counts = np.array([part.count for part in parts])
    return _pool(counts, np.array([p.mean for p in parts]), np.array([p.squares for p in parts]))


@compiled
def _shrink(rows: Floats, members: Ints) -> tuple[Floats, Ints, Floats, Floats]:
    count, width, first = len(members), rows.shape[1], rows[members[0]]
    origin, reach = np.empty(width), np.empty(width)
    for k in range(width):
        origin[k] = reach[k] = 0.0
    for t in range(count):
        row = rows[members[t]]
        for k in range(width):
            difference = row[k] - first[k]
            origin[k] += difference
            reach[k] = max(reach[k], abs(difference))
    varying, unit, kept = np.empty(width, np.uint32), np.empty(width), 0
    for k in range(width):
        origin[k] = first[k] + origin[k] / count
        if reach[k] > 0:
            varying[kept], unit[kept] = k, reach[k]
            kept += 1
    deviations = np.empty((count, kept), np.float32)
    for t in range(count):
        row = rows[members[t]]
        for k in range(kept):
            deviations[t, k] = (row[varying[k]] - origin[varying[k]]) / unit[k]
    return origin, varying[:kept], unit[:kept], deviations


@compiled
def _moments(
    origin: Floats, varying: Ints, unit: Floats, deviations: Floats
) -> tuple[Floats, Floats]:
    count, kept = deviations.shape
    sums, products = np.empty(kept), np.empty(kept)
    for k in range(kept):
        sums[k] = products[k] = 0.0
    for t in range(count):
        for k in range(kept):
            value = np.float64(deviations[t, k])
            sums[k] += value
            products[k] += value * value
    mean, squares = np.empty(len(origin)), np.empty(len(origin))
    for k in range(len(origin)):
        mean[k], squares[k] = origin[k], 0.0
    for k in range(kept):
        mean[varying[k]] += unit[k] * sums[k] / count
        squares[varying[k]] = unit[k] * unit[k] * (products[k] - sums[k] * sums[k] / count)
    return mean, squares


@compiled
def _pool(counts: Ints, means: Floats, squares: Floats) -> tuple[Floats, Floats]:
    centre, scale = np.empty(means.shape[1]), np.empty(means.shape[1])
    for k in range(len(centre)):
        # Chan's pairwise update. Unlike a plain average, it keeps a constant column exact.
        count, mean, total = counts[0], means[0, k], squares[0, k]
        for part in range(1, len(counts)):
            gap, share = means[part, k] - mean, counts[part] / (count + counts[part])
            total += squares[part, k] + gap * gap * count * share
            count, mean = count + counts[part], mean + gap * share
        centre[k], scale[k] = mean, (np.sqrt((count - 1) / total) if total > 0 else 0.0)
    return centre, scale
