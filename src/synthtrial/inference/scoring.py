"""Scores of one arm on one holdout, from its stored predictions.

Each takes the holdout's true classes and the arm's `Predictions`, and agrees with scikit-learn.
"""

import math
from collections.abc import Callable

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.predictions import Predictions


def accuracy(truth: Ints, predictions: Predictions) -> float:
    return np.count_nonzero(truth == predictions.predicted) / len(truth)


def balanced_accuracy(truth: Ints, predictions: Predictions) -> float:
    """The mean recall of the classes in the holdout."""
    correct, actual, _ = class_counts(truth, predictions)
    recalls = correct[actual > 0] / actual[actual > 0]
    return float(recalls.sum()) / len(recalls)


def macro_f1(truth: Ints, predictions: Predictions) -> float:
    """The mean F1 of the classes that are in the holdout or were predicted."""
    correct, actual, called = class_counts(truth, predictions)
    either = actual + called
    return float(np.mean(2 * correct[either > 0] / either[either > 0]))


def mcc(truth: Ints, predictions: Predictions) -> float:
    """Matthews' correlation in its multiclass form; 0 if either side holds a single class."""
    correct, actual, called = class_counts(truth, predictions)
    n = len(truth)
    spread = (n * n - int(actual @ actual)) * (n * n - int(called @ called))
    return (n * int(correct.sum()) - int(actual @ called)) / math.sqrt(spread) if spread else 0.0


def roc_auc(truth: Ints, predictions: Predictions) -> float:
    """The area under the ROC curve; with more classes, the mean of each one's against the rest."""
    present = np.flatnonzero(np.bincount(truth)).tolist()
    if len(present) < 2:
        raise UserError(
            f"roc_auc needs two classes in every holdout, but trial {predictions.trial} holds out "
            "only one. Raise `holdout`, or choose another `metric`."
        )
    scores = predictions.scores
    if scores.shape[1] == 2:
        return _area(scores[:, 1].astype(np.float64) - scores[:, 0], truth, 1)
    return sum(_area(scores[:, k], truth, k) for k in present) / len(present)


def class_counts(truth: Ints, predictions: Predictions) -> tuple[Ints, Ints, Ints]:
    """For each class, how many rows were predicted correctly, are in it, were predicted as it."""
    classes = predictions.scores.shape[1]
    return (
        np.bincount(truth[truth == predictions.predicted], minlength=classes),
        np.bincount(truth, minlength=classes),
        np.bincount(predictions.predicted, minlength=classes),
    )


def _area(scores: Floats, truth: Ints, positive: int) -> float:
    """The chance that a row of the class outscores a row of another, a tie counting half."""
    inside, outside = scores[truth == positive], np.sort(scores[truth != positive])
    doubled = np.searchsorted(outside, inside, "left") + np.searchsorted(outside, inside, "right")
    return int(doubled.sum()) / (2 * len(inside) * len(outside))


SCORERS: dict[str, Callable[[Ints, Predictions], float]] = {
    name: globals()[name] for name in METRICS
}
