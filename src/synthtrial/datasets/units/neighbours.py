"""Rows as points on a common scale, and their nearest neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.sampling import sample

_SAMPLE = 1000
_FINE = 15  # distinct values
_CELLS_AT_ONCE = 1 << 17
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Scale:
    """Where each column lies, how widely it spreads and how finely it is written."""

    centre: Floats
    spread: Floats
    step: Floats  # the least gap between two values, as a share of the spread
    levels: Ints  # distinct values

    @classmethod
    def of(cls, values: Floats, rows: Ints) -> "Scale":
        cells = np.sort(values[sample(rows, _SAMPLE, np.random.default_rng(0))].T, axis=1)
        filled = np.count_nonzero(~np.isnan(cells), axis=1)
        centre = np.nan_to_num(cells[np.arange(len(cells)), filled // 2])
        gaps = np.diff(cells, axis=1)
        levels = 1 + np.count_nonzero(gaps > 0, axis=1)
        step = np.where(levels > 1, gaps.min(axis=1, where=gaps > 0, initial=np.inf), 0)
        deviation = np.nansum(abs(cells - centre[:, None]), axis=1) / np.maximum(filled, 1)
        # A rare category must not outweigh all other columns, and a constant counts for nothing.
        spread = np.where(levels > 1, np.maximum(deviation, step / 2), np.inf)
        return cls(centre, spread, step / spread, levels)

    @property
    def fine(self) -> Ints:
        """The columns that hold measurements, and not a few codes."""
        return np.flatnonzero(self.levels >= _FINE)

    @property
    def varying(self) -> int:
        return int((self.levels > 1).sum())

    def points(self, values: Floats, rows: Ints) -> Floats:
        """These rows in single precision. An empty cell lies at the centre."""
        points = np.empty((len(rows), values.shape[1]), np.float32)
        step = max(1, _CELLS_AT_ONCE // values.shape[1])
        for start in range(0, len(rows), step):
            block = values[rows[start : start + step]]
            block -= self.centre
            block /= self.spread
            block[np.isnan(block)] = 0
            points[start : start + step] = block.clip(-1e12, 1e12, out=block)
        return points


def nearest(points: Floats, probes: Ints, count: int) -> tuple[Ints, Floats]:
    """For each probe, its nearest other points and their squared distances, in ascending order.

    A first part of the points bounds the distances, so that little of the rest needs sorting.
    """
    parts = -(-len(points) // _ROWS_AT_ONCE)
    lengths, doubled = np.einsum("ij,ij->i", points, points), -2 * points[probes]

    def distances(part: int) -> Floats:
        table = doubled @ np.ascontiguousarray(points[part::parts]).T
        table += lengths[part::parts]
        table += lengths[probes, None]
        own = np.flatnonzero(probes % parts == part)
        table[own, probes[own] // parts] = np.inf
        return table

    found, apart = _smallest(distances(0), count)
    found, owners = found * parts, np.arange(len(probes)).repeat(count)
    pieces = []
    for part in range(1, parts):
        table = distances(part)
        at, to = np.divmod(np.flatnonzero(table < apart[:, -1:]), table.shape[1])
        pieces.append((at, to * parts + part, abs(table[at, to])))
        if part & (part + 1) == 0 or part == parts - 1:
            pieces.append((owners, found.ravel(), apart.ravel()))
            at, to, far = map(np.concatenate, zip(*pieces, strict=True))
            order = np.lexsort((far, at))
            best = order[np.searchsorted(at[order], owners[::count])[:, None] + np.arange(count)]
            found, apart, pieces = to[best], far[best], []
    return found, apart


def _smallest(table: Floats, count: int) -> tuple[Ints, Floats]:
    """Each row's least cells and their places, to three digits. The table is overwritten.

    Positive floats sort as their bits do. With its place in a cell's last bits, one fast sort of
    integers does the work of a slow `argsort`. Rounding may have made a zero negative.
    """
    place, bits = (1 << (table.shape[1] - 1).bit_length()) - 1, table.view(np.int32)
    bits &= 0x7FFFFFFF - place
    bits |= np.arange(table.shape[1], dtype=np.int32)
    if table.shape[1] > 16 * count:
        bits.partition(count, axis=1)
        bits = bits[:, :count]
    bits.sort(axis=1)
    least = bits[:, :count]
    return (least & place).astype(np.intp), (least & ~place).view(np.float32)


def leaves(points: Floats, most: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Sets of points that lie together: a random projection tree (Dasgupta and Freund 2008)."""
    depth = (-(-len(points) // most) - 1).bit_length()
    heights = rng.normal(size=(depth, points.shape[1])).astype(np.float32) @ points.T
    waiting = [(np.arange(len(points)), 0)]
    while waiting:
        rows, level = waiting.pop()
        if level == depth:
            yield rows
        else:
            half = len(rows) // 2
            rows = rows[np.argpartition(heights[level, rows], half)]
            waiting += [(rows[:half], level + 1), (rows[half:], level + 1)]
