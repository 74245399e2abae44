"""MATLAB's `fitcecoc` with standardized linear SVMs: one for each pair, and loss-based decoding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import TypeVar

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.classifiers.svm.blocks import Block, standardization
from synthtrial.classifiers.svm.pair import Costs, Pair
from synthtrial.classifiers.svm.working_set import solve_pair

Part = TypeVar("Part")
_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Hyperplane:
    """A row's score is (row - centre) @ weights + intercept, positive for a pair's first class."""

    centre: Floats
    weights: Floats
    intercept: float


def fit_blocks(
    first: Sequence[Block], second: Sequence[Block], costs: Costs, guess: Floats | None
) -> Hyperplane:
    centre, scale = standardization([block.moments for block in (*first, *second)])
    pair, weights = Pair(first, second, centre, scale, costs), np.zeros(len(scale))
    scale = scale[pair.columns]
    found, intercept = solve_pair(pair, None if guess is None else guess[pair.columns] / scale)
    weights[pair.columns] = found * scale
    return Hyperplane(centre, weights, intercept)


def blocks_by_class(rows: Floats, labels: Ints, classes: int) -> list[list[Block]]:
    rows = np.ascontiguousarray(rows, dtype=np.float64)
    members = (np.flatnonzero(labels == label) for label in range(classes))
    return [[Block.of_rows(rows, own)] if len(own) else [] for own in members]


@dataclass(frozen=True)
class PairwiseModel:
    classes: int
    pairs: Ints  # pairs x 2
    origin: Floats
    weights: Floats  # pairs x columns
    intercepts: Floats  # for rows measured from the origin

    def pair_scores(self, rows: Floats) -> Floats:
        return (rows - self.origin) @ self.weights.T + self.intercepts

    def losses(self, rows: Floats) -> Floats:
        """Each class's summed hinge loss over its pairs. The smallest is the prediction."""
        losses = np.zeros((len(rows), self.classes))
        step = max(1, _CELLS_AT_ONCE // len(self.pairs))
        first, second = (np.eye(self.classes)[side] for side in self.pairs.T)
        for start in range(0, len(rows), step):
            scores = self.pair_scores(rows[start : start + step])
            losses[start : start + step] = (
                np.maximum(1 - scores, 0) @ first + np.maximum(1 + scores, 0) @ second
            )
        untrained = ~(first + second).any(axis=0)
        losses[:, untrained] = losses.max() + 1
        return losses


@dataclass(frozen=True)
class PairwiseSVM:
    C: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.C, Real) or not 0 < self.C < np.inf:
            raise UserError(f"C must be a positive number, not {self.C!r}.")

    def fit_parts(
        self,
        parts: Sequence[Sequence[Part]],
        fit_pair: Callable[[Sequence[Part], Sequence[Part], Costs, Floats | None], Hyperplane],
        like: PairwiseModel | None = None,
        weights: Floats | None = None,
    ) -> PairwiseModel:
        """Fit every pair of the classes that have rows. `parts` holds each class's rows.

        `like` is a model of the same pairs on similar rows, which shortens the search. `weights`
        multiply `C` for each class.
        """
        pairs = list(combinations([label for label, own in enumerate(parts) if own], 2))
        if not pairs:
            raise UserError("an SVM needs rows of two classes, and got 1 class.")
        guesses = [None] * len(pairs) if like is None else like.weights
        costs = [float(self.C)] * len(parts) if weights is None else (self.C * weights).tolist()
        planes = [
            fit_pair(parts[first], parts[second], (costs[first], costs[second]), guess)
            for (first, second), guess in zip(pairs, guesses, strict=True)
        ]
        origin = planes[0].centre
        intercepts = [plane.intercept + (origin - plane.centre) @ plane.weights for plane in planes]
        normals = np.array([plane.weights for plane in planes])
        return PairwiseModel(len(parts), np.array(pairs), origin, normals, np.array(intercepts))


def warm_up() -> None:
    """Load both solvers' machine code, so that the processes forked from this one have it."""
    rows = np.random.default_rng(0).normal(size=(8, 64))
    for columns in (2, 64):
        PairwiseSVM().fit_parts(blocks_by_class(rows[:, :columns], np.arange(8) % 2, 2), fit_blocks)
