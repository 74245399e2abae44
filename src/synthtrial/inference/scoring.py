"""The metrics. Each gives every arm's score on one holdout, and each row's part in that score.

The scores agree with scikit-learn's. A row's part is the rate at which the score changes with the
row's weight, while the sizes of the classes are held as they are. For accuracy that is 1 / rows if
the row is right, and otherwise 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints, inverse, sums_by
from synthtrial.base.errors import UserError
from synthtrial.config.catalog.metrics import METRICS

Parts = tuple[Floats, Floats]  # a score for each arm, and arms x rows
_LEAST_PROBABILITY = float(np.finfo(np.float64).eps)  # where scikit-learn clips them too


@dataclass(frozen=True)
class Scored:
    """Several arms' predictions for one holdout."""

    truth: Ints
    predicted: Ints  # arms x rows
    scores: Floats  # arms x rows x classes; larger means likelier
    positive: int = 1

    @cached_property
    def right(self) -> Bools:
        return self.predicted == self.truth

    @cached_property
    def actual(self) -> Ints:
        """The rows in each class."""
        return np.bincount(self.truth, minlength=self.scores.shape[2])

    @cached_property
    def correct(self) -> Floats:
        """Arms x classes: the rows in the class that were predicted as it."""
        return sums_by(self.truth, self.right, len(self.actual))

    @cached_property
    def called(self) -> Floats:
        """Arms x classes: all rows that were predicted as the class."""
        return sums_by(self.predicted, np.ones(self.predicted.shape), len(self.actual))

    def at_predicted(self, by_class: Floats) -> Floats:
        return np.take_along_axis(by_class, self.predicted, axis=1)


def accuracy(holdout: Scored) -> Parts:
    rows = len(holdout.truth)
    return holdout.right.sum(axis=1) / rows, holdout.right / rows


def balanced_accuracy(holdout: Scored) -> Parts:
    """The mean recall of the classes in the holdout."""
    actual, present = holdout.actual, holdout.actual > 0
    score = (holdout.correct[:, present] / actual[present]).sum(axis=1) / present.sum()
    return score, holdout.right / (present.sum() * actual[holdout.truth])


def macro_f1(holdout: Scored) -> Parts:
    """The mean F1 of the classes that are in the holdout or were predicted."""
    either = holdout.actual + holdout.called > 0
    return _mean_f1(holdout, either / either.sum(axis=1, keepdims=True))


def f1(holdout: Scored) -> Parts:
    """The positive class's F1."""
    return _mean_f1(holdout, 1.0 * (np.arange(len(holdout.actual)) == holdout.positive))


def mcc(holdout: Scored) -> Parts:
    """Matthews' correlation in its multiclass form; 0 if either side holds a single class."""
    rows, actual, called = len(holdout.truth), holdout.actual.astype(float), holdout.called
    spread = rows * rows - (called**2).sum(axis=1, keepdims=True)
    scale = inverse(np.sqrt((rows * rows - actual @ actual) * spread))
    score = (rows * holdout.correct.sum(axis=1) - called @ actual) * scale[:, 0]
    # The sum of `called`, and not `rows`, stands wherever the predictions are counted.
    by_covariance = (rows * holdout.right - actual[holdout.predicted]) * scale
    by_spread = (rows - holdout.at_predicted(called)) * inverse(spread)
    return score, by_covariance - score[:, None] * by_spread


def roc_auc(holdout: Scored) -> Parts:
    """The area under the ROC curve; with more classes, the mean of each one's against the rest."""
    present = np.flatnonzero(holdout.actual).tolist()
    if len(present) < 2:
        raise UserError("it holds out only one class. Raise `holdout`, or choose another `metric`.")
    labels = present[1:] if len(holdout.actual) == 2 else present
    areas = [_for_each_arm(_area, holdout, label) for label in labels]
    scores, parts = (np.sum(each, axis=0) / len(labels) for each in zip(*areas, strict=True))
    return scores, parts


def average_precision(holdout: Scored) -> Parts:
    """The mean, over the positive rows, of the precision among the rows ranked at least as high."""
    if not holdout.actual[holdout.positive]:
        raise UserError(
            "it holds out no positive row. Raise `holdout`, or choose another `metric`."
        )
    return _for_each_arm(_precision, holdout, holdout.positive)


def log_loss(holdout: Scored) -> Parts:
    own = _probabilities(holdout)[:, np.arange(len(holdout.truth)), holdout.truth]
    return _mean(-np.log(own.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)))


def brier(holdout: Scored) -> Parts:
    """The squared error of the probabilities, summed over the classes and halved for two."""
    classes = len(holdout.actual)
    errors = _probabilities(holdout) - (holdout.truth[:, None] == np.arange(classes))
    return _mean((errors**2).sum(axis=2) / (2 if classes == 2 else 1))


SCORERS: dict[str, Callable[[Scored], Parts]] = {name: globals()[name] for name in METRICS}


def _mean(losses: Floats) -> Parts:
    return losses.mean(axis=1), losses / losses.shape[1]


def _mean_f1(holdout: Scored, weights: Floats) -> Parts:
    """A class's F1 is 2 correct / (actual + called). A row moves that of its predicted class."""
    share = inverse(holdout.actual + holdout.called)
    each = 2 * holdout.correct * share
    parts = (2 * holdout.right - holdout.at_predicted(each)) * holdout.at_predicted(weights * share)
    return (weights * each).sum(axis=1), parts


def _probabilities(holdout: Scored) -> Floats:
    scores = holdout.scores.astype(float)
    if scores.min() < 0 or np.abs(scores.sum(axis=2) - 1).max() > 1e-3:
        raise UserError("the classifier gives no probabilities. Choose another `metric`.")
    return scores


def _for_each_arm(
    measure: Callable[[Floats, Bools], tuple[float, Floats]], holdout: Scored, label: int
) -> Parts:
    inside = holdout.truth == label
    scores, parts = zip(
        *(measure(_ranking(own, label), inside) for own in holdout.scores), strict=True
    )
    return np.array(scores), np.array(parts)


def _ranking(scores: Floats, label: int) -> Floats:
    """What ranks the rows for a class."""
    if scores.shape[1] > 2:
        return scores[:, label]
    own, other = scores[:, label].astype(float), scores[:, 1 - label]
    # A probability near 1 has lost its digits, and the other class's has not.
    return np.arctan2(own, other) if scores.min() >= 0 else own - other


def _area(ranking: Floats, inside: Bools) -> tuple[float, Floats]:
    """The chance that a row of the class outranks a row of another, a tie counting half."""
    own, others = ranking[inside], ranking[~inside]
    pairs, doubled = 2 * len(own) * len(others), np.empty(len(ranking))
    doubled[inside] = _twice_below(np.sort(others), own)
    doubled[~inside] = 2 * len(own) - _twice_below(np.sort(own), others)
    return doubled[inside].sum() / pairs, doubled / pairs


def _twice_below(ordered: Floats, values: Floats) -> Ints:
    return ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")


def _precision(ranking: Floats, inside: Bools) -> tuple[float, Floats]:
    thresholds = np.sort(ranking[inside])
    called = len(ranking) - np.sort(ranking).searchsorted(thresholds)
    precision = (len(thresholds) - thresholds.searchsorted(thresholds)) / called
    # A row enters the precision of every positive row that it is ranked at or above.
    passed = thresholds.searchsorted(ranking, "right")
    gains, costs = (
        np.append(0, np.cumsum(step))[passed] for step in (1 / called, precision / called)
    )
    parts = inside * (gains + precision[passed - 1]) - costs
    return precision.mean(), parts / len(thresholds)
