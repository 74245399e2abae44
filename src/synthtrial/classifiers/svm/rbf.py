"""The RBF SVM that scikit-learn's `SVC(break_ties=True)` fits, by decomposition.

Each round solves the rows that most violate the KKT conditions, by SMO on their own kernel matrix,
and then corrects every row's gradient with matrix products. It stops, as libsvm does, when the
largest violation is within the tolerance.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar, Self

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.svm.smo import gradient_range, intercept, solve_dual
from synthtrial.classifiers.svm.working_set import TOLERANCE, NotConvergedError
from synthtrial.plugins.building import call

_WORKING = 384  # rows in a round
_MAX_ROUNDS, _MAX_STEPS = 1_000_000, 1_000_000
_CELLS_AT_ONCE = 1 << 17  # so that a block of the kernel stays in the processor's cache


def rbf_svm(random_state: int | None = None, **params: Any) -> Any:
    """`SVC` itself takes over for any parameter but a positive `C` and `gamma`."""
    if all(
        k in ("C", "gamma") and isinstance(v, int | float) and 0 < v < np.inf
        for k, v in params.items()
    ):
        return RbfSVM(**params)
    from sklearn.svm import SVC

    return call(SVC, {"break_ties": True, "random_state": random_state} | params)


class Kernel:
    """exp(-gamma |a - b|^2), in single precision as libsvm caches it, from one product."""

    def __init__(self, rows: Floats, gamma: float) -> None:
        lengths, ones = -gamma * np.einsum("ij,ij->i", rows, rows), np.ones(len(rows))
        self.columns = rows.shape[1]
        # Single precision would blur the distances between rows far from the origin.
        precision = np.float32 if lengths.min(initial=0) > -100 else np.float64
        self._left = np.column_stack([2 * gamma * rows, lengths, ones]).astype(precision)
        self._right = np.column_stack([rows, ones, lengths]).astype(precision)

    def square(self, chosen: Any) -> Floats:
        return np.exp(self._left[chosen] @ self._right[chosen].T, dtype=np.float32)

    def times(self, other: "Kernel", chosen: Any, amounts: Floats) -> Floats:
        """The kernel of these rows with the other's `chosen` ones, times `amounts`."""
        right, weights = other._right[chosen].T.copy(), amounts.astype(np.float32)
        step = max(1, _CELLS_AT_ONCE // max(len(weights), 1))
        blocks = (
            self._left[start : start + step] @ right for start in range(0, len(self._left), step)
        )
        return np.concatenate([np.exp(block, dtype=np.float32) @ weights for block in blocks])


@dataclass
class RbfSVM:
    C: float = 1.0
    gamma: float | None = None  # by default SVC's "scale"
    predicts_by_score: ClassVar[bool] = True

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._gamma = self.gamma or (1 / (X.shape[1] * X.var()) if X.var() else 1.0)
        costs = float(self.C) * (np.ones(len(X)) if sample_weight is None else sample_weight)
        self._pairs = np.array(list(combinations(range(len(self.classes_)), 2)))
        # Each row's signed multiplier in the pair with each other class.
        amounts, self._intercepts = (
            np.zeros((len(X), len(self.classes_))),
            np.empty(len(self._pairs)),
        )
        for pair, (first, second) in enumerate(self._pairs):
            own = np.flatnonzero((labels == first) | (labels == second))
            signs = np.where(labels[own] == first, 1.0, -1.0)
            alpha, self._intercepts[pair] = _solve(Kernel(X[own], self._gamma), signs, costs[own])
            amounts[own, np.where(signs > 0, second, first)] = alpha * signs
        support = amounts.any(axis=1)
        self._rows, self._amounts = Kernel(X[support], self._gamma), amounts[support]
        self._members = [labels[support] == label for label in range(len(self.classes_))]
        return self

    def decision_function(self, X: Floats) -> Floats:
        """A class's votes, plus its summed scores squeezed so that they only break ties."""
        rows = Kernel(X, self._gamma)
        parts = np.array([rows.times(self._rows, own, self._amounts[own]) for own in self._members])
        one, other = self._pairs.T
        scores = (parts[one, :, other] + parts[other, :, one]).T + self._intercepts
        if len(self.classes_) == 2:
            return -scores[:, 0]
        first, second = (np.eye(len(self.classes_))[side] for side in self._pairs.T)
        votes, sums = (scores >= 0) @ first + (scores < 0) @ second, scores @ (first - second)
        return votes + sums / (3 * (np.abs(sums) + 1))

    def predict(self, X: Floats) -> Ints:
        scores = self.decision_function(X)
        return self.classes_[1 * (scores >= 0) if scores.ndim == 1 else scores.argmax(axis=1)]


def _solve(kernel: Kernel, signs: Floats, costs: Floats) -> tuple[Floats, float]:
    alpha, gradient, recent = np.zeros(len(signs)), -signs, np.zeros(0, int)
    # With many columns the products decide the time, and one round computes each only once.
    whole = len(signs) <= _WORKING + min(2 * kernel.columns, 4000)
    for _ in range(_MAX_ROUNDS):
        lowest, highest = gradient_range(signs, alpha, gradient, costs)
        if highest - lowest <= TOLERANCE:
            return alpha, intercept(signs, alpha, gradient, costs)
        chosen = (
            np.arange(len(signs)) if whole else _working_set(signs, alpha, gradient, costs, recent)
        )
        tolerance = 0.9 * TOLERANCE if whole else max(0.9 * TOLERANCE, 0.05 * (highest - lowest))
        own, slopes = alpha[chosen], gradient[chosen]
        gram = kernel.square(chosen)
        solve_dual(gram, signs[chosen], own, slopes, costs[chosen], tolerance, _MAX_STEPS)
        moved, change = own != alpha[chosen], signs[chosen] * (own - alpha[chosen])
        gradient = (
            slopes if whole else gradient + kernel.times(kernel, chosen[moved], change[moved])
        )
        alpha[chosen] = own
        # Rows between their bounds stay for a round, or the rounds would undo each other's work.
        recent = chosen[(own > 0) & (own < costs[chosen])][: _WORKING // 2]
    raise NotConvergedError


def _working_set(
    signs: Floats, alpha: Floats, gradient: Floats, costs: Floats, recent: Ints
) -> Ints:
    count, full, empty = (_WORKING - len(recent)) // 2, alpha >= costs, alpha <= 0
    rising = np.where(np.where(signs > 0, full, empty), np.inf, gradient)
    falling = np.where(np.where(signs > 0, empty, full), np.inf, -gradient)
    worst = [side.argpartition(count)[:count] for side in (rising, falling)]
    return np.unique(np.concatenate([*worst, recent]))
