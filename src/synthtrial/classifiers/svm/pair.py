"""The standardized rows of two classes, read from their blocks and never built whole."""

from collections.abc import Sequence

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.svm.blocks import Block
from synthtrial.classifiers.svm.compiled import compiled

# A block's first position in the pair, and its rows as: offset, plus unit * deviations at `places`.
Part = tuple[int, Floats, Ints, Floats, Floats]
Costs = tuple[float, float]


class Pair:
    """The rows `(row - centre) * scale`, positive ones first, in the columns that have a scale.

    `costs` are what a unit of hinge loss costs in the positive class and in the negative one.
    """

    def __init__(
        self,
        positive: Sequence[Block],
        negative: Sequence[Block],
        centre: Floats,
        scale: Floats,
        costs: Costs,
    ) -> None:
        self.columns = scale.nonzero()[0]
        self.width, self.size = len(self.columns), 0
        self._parts: list[Part] = []
        for block in (*positive, *negative):
            offset, places, unit = _place(block.origin, block.varying, block.unit, centre, scale)
            self._parts.append((self.size, offset, places, unit, block.deviations))
            self.size += len(block.deviations)
        self.positives = self._parts[len(positive)][0]
        self.signs = np.ones(self.size)
        self.signs[self.positives :] = -1.0
        self.costs = np.full(self.size, costs[0])
        self.costs[self.positives :] = costs[1]
        self.equal_costs = costs[0] == costs[1]
        for block, (first, *_) in zip((*positive, *negative), self._parts, strict=True):
            if block.repeats is not None:
                self.costs[first : first + len(block.repeats)] *= block.repeats
                self.equal_costs = False

    def scores(self, weights: Floats, rough: bool = False) -> Floats:
        """Every row's product with `weights`, summed in float64, or in float32 if `rough`."""
        scores = np.empty(self.size)
        for part in self._parts:
            _score(part, weights, rough, scores)
        return scores

    def take(self, positions: Ints, dtype: type) -> Floats:
        rows: Floats = np.empty((len(positions), self.width), dtype)
        for part in self._parts:
            _take(part, positions, rows)
        return rows

    def combine(self, positions: Ints, amounts: Floats) -> Floats:
        """The sum of the given rows, each times its amount, in float64."""
        total = np.zeros(self.width)
        for part in self._parts:
            _combine(part, positions, amounts, total)
        return total

    def between_classes(self) -> Floats:
        """A direction from the negative class to the positive one."""
        return self._parts[0][1] - self._parts[-1][1]


@compiled
def _place(
    origin: Floats, varying: Ints, unit: Floats, centre: Floats, scale: Floats
) -> tuple[Floats, Ints, Floats]:
    offset, place_of, width = np.empty(len(scale)), np.empty(len(scale), np.uint32), 0
    for k in range(len(scale)):
        place_of[k] = 0
        if scale[k] != 0:
            offset[width], place_of[k] = (origin[k] - centre[k]) * scale[k], width
            width += 1
    places, scaled = np.empty(len(unit), np.uint32), np.empty(len(unit))
    for k in range(len(unit)):
        places[k], scaled[k] = place_of[varying[k]], unit[k] * scale[varying[k]]
    return offset[:width], places[: len(unit) if width else 0], scaled


@compiled
def _score(part: Part, weights: Floats, rough: bool, out: Floats) -> None:
    first, offset, places, unit, deviations = part
    wide, narrow, base = np.empty(len(places)), np.empty(len(places), np.float32), 0.0
    for k in range(len(places)):
        wide[k] = narrow[k] = unit[k] * weights[places[k]]
    for k in range(len(offset)):
        base += offset[k] * weights[k]
    for t in range(len(deviations)):
        if rough:
            quick = np.float32(0)
            for k in range(len(places)):
                quick += deviations[t, k] * narrow[k]
            out[first + t] = base + quick
        else:
            total = 0.0
            for k in range(len(places)):
                total += deviations[t, k] * wide[k]
            out[first + t] = base + total


@compiled
def _take(part: Part, positions: Ints, out: Floats) -> None:
    first, offset, places, unit, deviations = part
    for row in range(len(positions)):
        t = positions[row] - first
        if 0 <= t < len(deviations):
            for k in range(len(offset)):
                out[row, k] = offset[k]
            for k in range(len(places)):
                out[row, places[k]] += unit[k] * deviations[t, k]


@compiled
def _combine(part: Part, positions: Ints, amounts: Floats, out: Floats) -> None:
    first, offset, places, unit, deviations = part
    sums, total = np.empty(len(places)), 0.0
    for k in range(len(places)):
        sums[k] = 0.0
    for row in range(len(positions)):
        t, amount = positions[row] - first, amounts[row]
        if 0 <= t < len(deviations) and amount != 0.0:
            total += amount
            for k in range(len(places)):
                sums[k] += amount * deviations[t, k]
    for k in range(len(offset)):
        out[k] += total * offset[k]
    for k in range(len(places)):
        out[places[k]] += unit[k] * sums[k]
