"""The metrics."""

from math import inf
from typing import NamedTuple


class Weights(NamedTuple):
    """A metric's weights in the interval. docs/statistics.md explains them."""

    borders: float = 8.0
    training: float = 32.0
    faint: float = 0.15
    holdout: float = 0.0
    least: float = 2.0  # a 95% interval reaches this far to each side, over the rows seen


class Metric(NamedTuple):
    name: str  # also that of its function in inference/scoring.py
    title: str
    span: float = 1.0  # from the worst score to the best
    sign: int = 1  # -1 for a loss
    by_class: bool = True  # whether a small class counts for more than its share of the rows
    follows_mix: bool = True  # whether the holdout's class mix moves the score
    needs_order: bool = False  # whether it rests on the order of the rows' scores
    needs_probabilities: bool = False
    needs_positive: bool = False  # whether it is about one class
    weights: Weights = Weights()


_ORDER = Weights(training=64, faint=0.05, holdout=0.01)


def _loss(name: str, title: str, span: float, least: float) -> Metric:
    weights = Weights(borders=12, training=0, faint=0.02, holdout=0.03, least=least)
    return Metric(name, title, span, -1, by_class=False, needs_probabilities=True, weights=weights)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", by_class=False),
        Metric("balanced_accuracy", "balanced accuracy", follows_mix=False),
        Metric("macro_f1", "macro F1", weights=Weights(borders=16, faint=0.4)),
        Metric("mcc", "MCC", span=2.0),
        Metric(
            "roc_auc",
            "ROC AUC",
            follows_mix=False,
            needs_order=True,
            weights=_ORDER._replace(least=1),
        ),
        Metric(
            "average_precision",
            "average precision",
            needs_order=True,
            needs_positive=True,
            weights=_ORDER._replace(least=0.5),
        ),
        Metric(
            "f1",
            "F1",
            needs_positive=True,
            weights=Weights(borders=48, training=96, faint=12, least=1.25),
        ),
        # A row that is given a probability of 0 costs 36.
        _loss("log_loss", "log loss", inf, least=36),
        _loss("brier", "Brier score", 2.0, least=2),
    )
}
