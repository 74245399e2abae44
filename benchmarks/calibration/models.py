"""Plain classifiers for simulations. scikit-learn's input checks cost more than these fits."""

from typing import Any, Self

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.config.components import ClassifierConfig


class _ByProbability:
    def fit(self, rows: Floats, labels: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self._mean, self._spread = rows.mean(axis=0), rows.std(axis=0) + 1e-12
        weights = np.ones(len(rows)) if sample_weight is None else sample_weight
        self._fit(self._standardized(rows), codes, weights)
        return self

    def predict_proba(self, rows: Floats) -> Floats:
        self._last = self._probabilities(self._standardized(rows))
        return self._last

    def predict(self, rows: Floats) -> Ints:
        """A study asks for the same rows' probabilities just before."""
        return self.classes_[self._last.argmax(axis=1)]

    def _standardized(self, rows: Floats) -> Floats:
        return (rows - self._mean) / self._spread

    _fit: Any
    _probabilities: Any


class FiveNeighbours(_ByProbability):
    def _fit(self, rows: Floats, codes: Ints, weights: Floats) -> None:
        self._rows = rows.astype(np.float32)
        self._votes = np.eye(len(self.classes_))[codes] * weights[:, None]

    def _probabilities(self, rows: Floats) -> Floats:
        distances = (self._rows**2).sum(axis=1) - 2 * rows.astype(np.float32) @ self._rows.T
        votes = self._votes[np.argpartition(distances, 4, axis=1)[:, :5]].sum(axis=1)
        return votes / votes.sum(axis=1, keepdims=True)


class Logistic(_ByProbability):
    """Two classes, with C = 1, by Newton's method."""

    def _fit(self, rows: Floats, codes: Ints, weights: Floats) -> None:
        design = np.vstack([rows.T, np.ones(len(rows))])
        penalty = np.diag([*[1.0] * rows.shape[1], 1e-9])
        self._beta = np.zeros(len(design))
        for _ in range(30):
            chances = _sigmoid(self._beta @ design)
            slope = design @ (weights * (chances - codes)) + penalty @ self._beta
            curvature = (design * (weights * chances * (1 - chances))) @ design.T + penalty
            self._beta -= (step := np.linalg.solve(curvature, slope))
            if np.abs(step).max() < 0.02:
                break

    def _probabilities(self, rows: Floats) -> Floats:
        chances = _sigmoid(rows @ self._beta[:-1] + self._beta[-1])
        return np.column_stack([1 - chances, chances])


class Forest(_ByProbability):
    """Five bagged trees that each try the square root of the columns at a split."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _fit(self, rows: Floats, codes: Ints, weights: Floats) -> None:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        rng, rows = np.random.RandomState(self.random_state), rows.astype(np.float32)
        with config_context(skip_parameter_validation=True):
            self._trees = [
                DecisionTreeClassifier(max_features="sqrt", random_state=rng).fit(
                    rows, codes, weights * rng.poisson(size=len(rows)), check_input=False
                )
                for _ in range(5)
            ]

    def _probabilities(self, rows: Floats) -> Floats:
        return np.mean(
            [tree.tree_.predict(rows.astype(np.float32)) for tree in self._trees], axis=0
        )


def _sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


CLASSIFIERS = {
    "svm": ClassifierConfig(name="svm"),
    "knn": FiveNeighbours(),
    "logistic": Logistic(),
    "forest": Forest(),
}
