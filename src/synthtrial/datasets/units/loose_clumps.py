"""Tell whether a table is filled with clumps that overlap, so that no gap parts them.

Among independent rows, the share of a row's k neighbours' own k neighbours that are also the row's
(the transitivity of the neighbour graph) hardly falls as k grows. Among clumps it peaks where k is
the rest of a clump. Sheets and strata can mimic that, so the labels must also be much more alike
within those k than just beyond, which is what makes a split by row leak.
"""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.units.neighbours import nearest

_FEWEST_ROWS = 100
_BEYOND = 4  # a rank is set against this multiple of it
_RANKS = (1, 2, 3, 4, 6, 8, 12, 16)
_LABELS_FALL = 0.12
_SHARING_FALLS = 0.05
_UNSURE = 6  # in few rows, chance adds about this over their number
_QUERIES_AT_ONCE = 1024


def loose_rank(points: Floats, labels: Ints, probes: Ints, found: Ints, most: int) -> int | None:
    """How many neighbours, up to `most`, share a row's clump. `found` has each probe's nearest."""
    if len(points) < _FEWEST_ROWS:
        return None
    alike = (labels[found] == labels[probes, None]).mean(axis=0)
    ranks = [
        rank
        for rank in _RANKS
        if rank <= min(most, found.shape[1] // _BEYOND)
        and alike[:rank].mean() - alike[rank : _BEYOND * rank].mean() >= _LABELS_FALL
    ]
    if not ranks:
        return None
    graph = _Graph(points, probes, found[:, : _BEYOND * ranks[-1]])
    falls = [graph.sharing(rank) - graph.sharing(_BEYOND * rank) for rank in ranks]
    # Between a row's nearest few, sharing falls a little anyway.
    best = int(np.argmax(excess := np.array(falls) - 0.1 / np.array(ranks)))
    return ranks[best] if excess[best] >= _SHARING_FALLS + _UNSURE / len(points) else None


class _Graph:
    """The probes' neighbours, and the neighbours of a thinned choice of those."""

    def __init__(self, points: Floats, probes: Ints, found: Ints) -> None:
        self._rows, self._own = len(points), np.column_stack([probes, found])
        count = found.shape[1]
        self._places = np.unique(np.geomspace(1, count, 16).round().astype(int))
        asked, back = np.unique(self._own[:, self._places], return_inverse=True)
        parts = np.array_split(asked, -(-len(asked) // _QUERIES_AT_ONCE))
        self._theirs = np.vstack([nearest(points, part, count)[0] for part in parts])[back]

    def sharing(self, rank: int) -> float:
        """The transitivity among `rank` neighbours, from 0 for chance to 1."""
        places = self._places[self._places <= rank]
        theirs = self._theirs[:, : len(places), :rank, None]
        shared = (theirs == self._own[:, None, None, : rank + 1]).any(axis=3).mean(axis=(0, 2))
        mean, chance = np.interp(np.arange(rank) + 1, places, shared).mean(), rank / self._rows
        return float(mean - chance) / (1 - chance)
