"""Distances from rows to their nearest row in another table."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.training_rows import TrainingRows

_PAIRS_AT_ONCE = 1 << 18  # so that a block of distances stays in the processor's cache
_BLOCK = 2048


class RowSpace:
    """Coded rows as points, in units that the training rows alone decide.

    A standard deviation of a number, a change of category and an emptied number are each 1 apart.
    A number that is constant in the training rows counts for nothing.
    """

    def __init__(self, training: TrainingRows) -> None:
        self._encoding = encoding = training.encoding
        rows = encoding.expand(training.values)
        numeric = training.values.shape[1] - len(encoding.seen)
        centred = rows - rows[0]  # exactly 0 in a constant column
        shift = np.einsum("ij->j", centred) / len(rows)
        centred -= shift
        spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(rows))
        self._origin, self._unit = rows[0] + shift, np.where(spread > 0, spread, np.inf)
        self._unit[numeric:] = np.sqrt(2)  # a change of category moves two indicators
        for place, column in enumerate(encoding.flagged, -len(encoding.flagged)):
            if column not in encoding.seen:
                self._unit[place] = 1
        self.training = self._placed(rows, out=centred)

    def points(self, rows: Floats) -> Floats:
        return self._placed(self._encoding.expand(rows))

    def _placed(self, expanded: Floats, out: Floats | None = None) -> Floats:
        points = np.subtract(expanded, self._origin, out=out)
        points /= self._unit
        return points


def nearest(
    points: Floats, others: Floats, precision: type = np.float64, but: Ints | None = None
) -> tuple[Floats, Ints]:
    """Each point's Euclidean distance to the nearest of `others`, and that one's position.

    Matrix products find it, block by block. Its distance is then taken directly, so a copy's is 0.
    With float32 the search takes half as long, and may take a row for the nearest that is further
    by about a thousandth of the points' length. `but` has a row for each point, with the positions
    that do not count for it.
    """
    best, found = np.full(len(points), np.inf), np.zeros(len(points), int)
    lifted: Floats = np.column_stack([points, np.ones(len(points))]).astype(precision)
    step = _PAIRS_AT_ONCE // min(len(others), _BLOCK)
    for start in range(0, len(others), _BLOCK):
        block = others[start : start + _BLOCK]
        # A point's own squared length is the same for all the others, so it is left out.
        factors: Floats = np.vstack([-2 * block.T, np.einsum("ij,ij->i", block, block)]).astype(
            precision
        )
        for first in range(0, len(points), step):
            part = slice(first, first + step)
            squares = lifted[part] @ factors
            if but is not None:
                at, skipped = np.nonzero((but[part] >= start) & (but[part] < start + len(block)))
                squares[at, but[part][at, skipped] - start] = np.inf
            places = squares.argmin(axis=1)
            least = squares[np.arange(len(places)), places]
            found[part] = np.where(least < best[part], start + places, found[part])
            best[part] = np.minimum(least, best[part])
    return np.linalg.norm(points - others[found], axis=1), found
