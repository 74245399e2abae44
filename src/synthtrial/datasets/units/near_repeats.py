"""Find clumps of nearly equal rows, such as one subject's, in a table that names no subjects.

Among independent rows that fill m dimensions, the distances to a row's neighbours j and j + 1 have
a ratio whose logarithm, times j m, is standard exponential (Levina and Bickel 2004). A clump shows
as a gap that is too wide for that. A few hundred rows tell whether a table has clumps, and only
then are all rows linked. A few large clusters are the shape of the source, and are no units.
"""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.nearest import nearest as distances
from synthtrial.datasets.sampling import sample
from synthtrial.datasets.units.exact_repeats import STRAYS
from synthtrial.datasets.units.linking import linked_up_to, rows_in_company
from synthtrial.datasets.units.loose_clumps import loose_rank
from synthtrial.datasets.units.neighbours import Scale, leaves, nearest

_PROBES = 256
_NEIGHBOURS = 64  # a clump has half as many rows at most
_FEWEST_ROWS = 30
_FEWEST_CLUMPS = 12
# A row's chance to show so clear a gap, and the share of the rows that must show one.
_CLEAR = ((1e-3, 0.12), (1e-5, STRAYS))
# Among loose clumps, this share of new subjects' rows may lie as near to others as repeats do.
_STRANGERS = 0.12
_WHOLE = 2048  # so many rows are searched exactly
_LEAF = 256
_TREES = 8


@dataclass(frozen=True)
class _Ruler:
    grain: float  # a squared distance that rounding hides
    shell: float  # on a grid, squared distances grow by steps of up to this, which are no gaps

    @classmethod
    def of(cls, scale: Scale) -> "_Ruler":
        steps = np.arcsinh(scale.step[scale.levels > 1]) ** 2
        # Single precision hides a little too.
        return cls(float(np.sum(steps / 6 + 1e-6)), 2 * float(np.quantile(steps, 0.25)))

    def dimensions(self, apart: Floats) -> Floats:
        """How fast a row's farther neighbours grow in number, and no faster than is usual."""
        near, far = apart.shape[1] // 3, apart.shape[1]
        growth = np.log((apart[:, far - 1] + self.grain) / (apart[:, near - 1] + self.grain)) / 2
        own = np.log(far / near) / np.maximum(growth, 1e-3)
        return np.minimum(own, np.median(own))[:, None]

    def gaps(self, apart: Floats, dimensions: Floats) -> Floats:
        """The gap after each neighbour, which is 1 on average among independent rows."""
        ranks = np.arange(1, apart.shape[1] // 2 + 1)
        inner, outer = apart[:, : len(ranks)], apart[:, 1 : len(ranks) + 1]
        widths = np.log1p(np.maximum(outer - inner - self.shell, 0) / (inner + self.grain)) / 2
        return widths * ranks * dimensions


@dataclass(frozen=True)
class _Shape:
    """What the probes say of a table's clumps."""

    chance: float  # a gap that is less likely ends a clump
    size: int  # the rows of a large clump
    reach: float  # its squared width
    fill: bool  # whether most rows lie in one
    near: float  # the squared distance within which two rows are taken for near repeats
    strangers: float = 0.0


@dataclass(frozen=True)
class Clumps:
    """Clumps that touch may have one number, so sharing it does not show that two rows repeat."""

    numbers: Ints
    _points: Floats  # of each kind of row
    _kinds: Ints
    _near: float
    _strangers: float

    def repeating(self, rows: Ints, others: Ints, among: int) -> int:
        """About how many of `rows` nearly repeat one of `others`; 0 if, of `among`, chance may."""
        probes = sample(rows, 2 * _PROBES, np.random.default_rng(0))
        points, rest = (self._points[self._kinds[own]] for own in (probes, others))
        count = round(len(rows) * np.mean(distances(points, rest)[0] ** 2 <= self._near))
        return count if count > self._strangers * among else 0


def clumps(values: Floats, labels: Ints, rows: Ints, kinds: Ints, scale: Scale) -> Clumps | None:
    """`rows` are the distinct ones, and `kinds` gives each row's place among them."""
    if len(rows) < _FEWEST_ROWS or not scale.varying:
        return None
    # Drawing in long tails keeps a few outliers from setting the scale.
    points = scale.points(values, rows)
    np.arcsinh(points, out=points)
    ruler, rng = _Ruler.of(scale), np.random.default_rng(0)
    probes = sample(np.arange(len(rows)), _PROBES, rng)
    found, apart = nearest(points, probes, min(_NEIGHBOURS, len(rows) // 2))
    dimensions = ruler.dimensions(apart)
    shape = _clear_shape(ruler.gaps(apart, dimensions), apart, len(rows))
    # Rows that merely share their codes form loose clumps too.
    if (shape is None or not shape.fill) and len(scale.fine) > scale.varying / 2:
        most = sum(_are_many(len(rows) / size, size) for size in range(2, _NEIGHBOURS))
        if rank := loose_rank(points, labels[rows], probes, found, most):
            reach, near = float(np.quantile(apart[:, rank - 1], 0.9)), float(np.median(apart[:, 0]))
            shape = _Shape(_CLEAR[0][0], (4 * rank + 3) // 3 + 1, reach, True, near, _STRANGERS)
    if shape is None:
        return None
    units = _link(points, shape, ruler, np.median(dimensions, keepdims=True), rng)
    if rows_in_company(units) < STRAYS * len(rows):
        return None
    return Clumps(units[kinds], points, kinds, shape.near + ruler.grain, shape.strangers)


def _clearest(gaps: Floats) -> tuple[Ints, Floats]:
    """For each row, the neighbours before its clearest gap, and the chance of so clear a gap."""
    ranks = np.arange(1, gaps.shape[1] + 1)
    surprise = gaps - np.log(ranks * (ranks + 1))  # these weights share the chance among the gaps
    return surprise.argmax(axis=1) + 1, np.exp(-surprise.max(axis=1))


def _are_many(number: float, size: float) -> bool:
    return number >= max(min(_FEWEST_CLUMPS, 2**size), 2 * size)


def _clear_shape(gaps: Floats, apart: Floats, rows: int) -> _Shape | None:
    inside, chances = _clearest(gaps)
    for chance, share in _CLEAR:
        clear = chances < chance
        sizes = inside[clear] + 1
        if clear.mean() >= share and _are_many(
            rows * np.mean(clear / (inside + 1)), np.median(sizes)
        ):
            reach, near = np.quantile([apart[clear, sizes - 2], apart[clear, 0]], 0.9, axis=1)
            return _Shape(chance, int(np.quantile(sizes, 0.9)), reach, clear.mean() > 0.5, near)
    return None


def _link(
    points: Floats, shape: _Shape, ruler: _Ruler, dimensions: Floats, rng: np.random.Generator
) -> Ints:
    """Link each row to the neighbours before its gap. Trees are added until they find little.

    Where clumps fill the table, a row without a gap is linked to the neighbours within reach.
    Elsewhere, both rows must see a clump of the same size. Rows that share more neighbours are
    linked first, which parts clumps that overlap better than their distance does.
    """
    count = min(_NEIGHBOURS, len(points) // 2, 4 * shape.size)
    units: Ints = np.arange(len(points))
    whole = len(points) <= _WHOLE
    for _ in range(1 if whole else _TREES):
        links = []
        for leaf in leaves(points, _WHOLE if whole else _LEAF, rng):
            found, apart = nearest(points[leaf], np.arange(len(leaf)), count)
            inside, chances = _clearest(ruler.gaps(apart, dimensions))
            if shape.fill:
                close = np.count_nonzero(apart[:, : shape.size - 1] <= shape.reach, axis=1)
                limit = np.where(chances < shape.chance, inside, np.maximum(close, 1))[:, None]
            else:
                inside *= chances < shape.chance
                limit = inside[:, None] * (inside[found] == inside[:, None])
            near = apart <= 4 * shape.reach + ruler.grain
            at, rank = np.nonzero((np.arange(count) < limit) & near)
            to = found[at, rank]
            links.append((leaf[at], leaf[to], -_shared(found[:, : 3 * shape.size // 4], at, to)))
        left, right, lengths = map(np.concatenate, zip(*links, strict=True))
        before, units = units.max(), linked_up_to(3 * shape.size, units, left, right, lengths)
        if shape.fill:
            # Where that limit has left scraps, they join their neighbours after all.
            scrap = np.bincount(units)[units[left]] < shape.size / 2
            units = linked_up_to(6 * shape.size, units, left[scrap], right[scrap], lengths[scrap])
        if before - units.max() < STRAYS * units.max():
            break
    return units


def _shared(found: Ints, left: Ints, right: Ints) -> Floats:
    """For each pair, how many points are, or are among the neighbours of, both."""
    circles = np.column_stack([np.arange(len(found)), found])
    inside = np.zeros((len(found), len(found)), bool)
    np.put_along_axis(inside, circles, True, axis=1)
    return inside[left[:, None], circles[right]].sum(axis=1, dtype=float)
