"""Answers worked out the plain way, for the tests and the benchmarks to check the product by."""

from functools import cache
from itertools import combinations
from math import comb, factorial, perm

import numpy as np
from sklearn.svm import SVC

from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.reuse.experiment import draw_run
from synthtrial.reuse.subset_svm import fit_subsets


def libsvm_losses(
    X: np.ndarray, y: np.ndarray, holdout: np.ndarray, C: float = 1.0, tol: float = 1e-5
) -> np.ndarray:
    """Each holdout row's summed hinge loss for each class."""
    classes = np.unique(y)
    losses = np.zeros((len(holdout), len(classes)))
    for first, second in combinations(range(len(classes)), 2):
        own = np.isin(y, classes[[first, second]])
        rows = X[own]
        mean = rows.mean(axis=0)
        spread = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0, ddof=1), 1.0)
        model = SVC(kernel="linear", C=C, tol=tol).fit(
            (rows - mean) / spread, y[own] == classes[first]
        )
        scores = model.decision_function((holdout - mean) / spread)
        losses[:, first] += np.maximum(0, 1 - scores)
        losses[:, second] += np.maximum(0, 1 + scores)
    return losses


def own_p(labels: np.ndarray, predicted: np.ndarray) -> float:
    """The exact permutation p for any number of classes, by inclusion and exclusion."""
    classes = max(labels.max(), predicted.max()) + 1
    margins = (tuple(np.bincount(x, minlength=classes).tolist()) for x in (labels, predicted))
    pairings = _pairings(*margins)
    rows, right = len(labels), int((labels == predicted).sum())
    if right == 0:
        return 1.0
    return sum(
        (-1) ** (j - right) * comb(j - 1, right - 1) * pairings[j] * factorial(rows - j)
        for j in range(right, len(pairings))
    ) / factorial(rows)


@cache
def _pairings(sizes: tuple[int, ...], mix: tuple[int, ...]) -> np.ndarray:
    """Ways to pair j predictions with labels of their own class: the rook polynomial."""
    product = np.array([1], dtype=object)
    for a, b in zip(sizes, mix, strict=True):
        rooks = [comb(a, j) * perm(b, j) for j in range(min(a, b) + 1)]
        product = np.convolve(product, np.array(rooks, dtype=object))
    return product


def svc_loop(config: ReuseConfig, repeat: int = 0) -> np.ndarray:
    training, holdout, subsets = draw_run(config, 0, repeat)
    model = SVC(C=config.cost, gamma=1 / config.features)
    return np.array(
        [
            model.fit(training.rows[kept], training.positive[kept]).predict(holdout.rows)
            for kept in subsets
        ]
    )


def agreement(config: ReuseConfig, repeat: int) -> float:
    """The share of one run's predictions that equal SVC's."""
    training, holdout, subsets = draw_run(config, 0, repeat)
    models = fit_subsets(training.rows, training.positive, subsets, config.cost)
    return float(np.mean(models.predict(holdout.rows) == svc_loop(config, repeat)))
