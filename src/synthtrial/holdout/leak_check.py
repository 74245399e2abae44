"""Tell whether a finished synthetic table has seen the holdout.

A synthetic row is *on* a real row if it is far nearer to that one than to any other real row: the
ratio of the two distances is small. Training rows, set against the other real rows in the same
way, show how often that befalls a row that was drawn without a look. A table leaks if it is on more
holdout rows than that explains. Rows that copy a training row are on that one, and so never count.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.nearest import RowSpace, nearest
from synthtrial.datasets.row_hashes import row_kinds
from synthtrial.datasets.sampling import sample
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.copies import coarse_hashes

_RATIOS = np.array([0.5, 0.35, 0.25, 0.12, 0.06, 0.03, 0.01, 1e-3, 1e-4])
_LEVEL = 0.002  # for all the ratios together
_SLACK = 2  # an honest generator may crowd real rows this much more than real rows do
_TAIL = 4  # the next ratios above a limit, from which the chance below it is extended
_PAIRS = 50_000_000  # distances in one search, which decides how many rows are examined
_LEAST_ROWS = 400


@dataclass(frozen=True)
class Leak:
    """The evidence at one ratio."""

    found: int  # holdout rows that a synthetic row is on
    examined: int
    by_chance: float  # at most about so many
    ratio: float
    p_value: float

    @property
    def is_shown(self) -> bool:
        return bool(self.p_value * len(_RATIOS) <= _LEVEL)


class LeakCheck:
    """What one training table and holdout have in common for all synthetic tables."""

    def __init__(self, training: TrainingRows, holdout: Floats) -> None:
        self._space, self._values = RowSpace(training), training.values
        self._rng = np.random.default_rng(0)
        # Equal rows count once, and as training rows if any of them trains.
        both = np.vstack([training.values, holdout])
        _, firsts, sizes = np.unique(row_kinds(both), return_index=True, return_counts=True)
        self._real, held = self._space.points(both[firsts]), firsts >= len(training.values)
        self._held = np.flatnonzero(held)
        self._hashes = coarse_hashes(both[firsts[held]], training.values)
        self._step = _finest_step(self._real[sample(np.arange(len(firsts)), 5000, self._rng)])
        probes = sample(np.flatnonzero(~held), self._most(len(firsts)), self._rng)
        self._chances = self._chance_of_each_ratio(probes, sizes[probes])

    def of(self, synthetic: Floats) -> Leak:
        if not len(self._held) or len(self._real) < 3:
            return Leak(0, 0, 0, 1, 1)
        points = self._space.points(synthetic)
        most = self._most(max(len(points), len(self._real)))
        some = sample(self._held, most, np.random.default_rng(1))
        leaks = [self._among(some, points, len(some))]
        if len(some) < len(self._held):  # a few exact copies would slip through a sample
            copied = self._held[np.isin(self._hashes, coarse_hashes(synthetic, self._values))]
            leaks += [self._among(copied[:most], points, len(self._held))] if len(copied) else []
        return min(leaks, key=lambda leak: leak.p_value)

    def _among(self, rows: Ints, points: Floats, examined: int) -> Leak:
        apart, closest = nearest(self._real[rows], points, np.float32)
        other, _ = nearest(points[closest], self._real, np.float32, but=rows[:, None])
        found = (self._ratios(apart, other)[:, None] <= _RATIOS).sum(axis=0)
        each = -np.expm1(-_SLACK * len(points) * self._chances / len(self._real))
        p_values = bdtrc(found - 1, examined, each)
        # Of the ratios that show a leak, the one that counts most of it beyond chance.
        shown = p_values * len(_RATIOS) <= _LEVEL
        at = int(np.where(shown, found - examined * each, -p_values - 1).argmax())
        return Leak(int(found[at]), examined, examined * each[at], _RATIOS[at], p_values[at])

    def _chance_of_each_ratio(self, probes: Ints, sizes: Ints) -> Floats:
        """That a new row is on some real row. Below the ratios seen, it falls as a power.

        The power is the rows' dimension. Half its estimate is taken, to err on the side of chance.
        """
        points, real = self._real[probes], self._real
        first, places = nearest(points, real, np.float32, but=probes[:, None])
        second, _ = nearest(points, real, np.float32, but=np.column_stack([probes, places]))
        # A row that occurs twice met its twin by chance. A commoner one is sure to have trained.
        ratios = np.where(sizes > 1, self._ratios(0 * first, first), self._ratios(first, second))
        ratios = np.sort(np.where(sizes > 3, 1, ratios).clip(max=1))
        power = max(0.5 / max(-np.log(ratios).mean(), 1e-3), 1)
        seen = ratios.searchsorted(_RATIOS, "right")
        above = np.append(ratios, np.ones(_TAIL))[seen + _TAIL - 1]
        return (seen + _TAIL * (_RATIOS / above) ** power) / len(ratios)

    def _ratios(self, nearer: Floats, further: Floats) -> Floats:
        """Rows of coarse columns can be no nearer than a step, but for being equal."""
        return np.maximum(nearer, self._step) / np.maximum(further, self._step)

    @staticmethod
    def _most(others: int) -> int:
        return max(_PAIRS // others, _LEAST_ROWS)


def _finest_step(points: Floats) -> float:
    """Half the usual gap between neighbouring values, in the column where that is least."""
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    usual = [np.median(own[own > 0]) for own in gaps.T if own.any()]
    return float(min(usual, default=1.0)) / 2
