"""The metrics."""

from math import inf
from typing import NamedTuple


class Weights(NamedTuple):
    """A metric's weights in the interval. docs/statistics.md explains them."""

    borders: float = 8.0
    training: float = 32.0
    faint: float = 0.15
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


def _loss(name: str, title: str, span: float, weights: Weights) -> Metric:
    return Metric(name, title, span, -1, False, needs_probabilities=True, weights=weights)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", by_class=False),
        Metric("balanced_accuracy", "balanced accuracy", follows_mix=False),
        Metric("macro_f1", "macro F1", weights=Weights(16.0, 32.0, 0.4)),
        Metric("mcc", "MCC", span=2.0),
        Metric(
            "roc_auc",
            "ROC AUC",
            follows_mix=False,
            needs_order=True,
            weights=Weights(8.0, 64.0, 0.05, 1.0),
        ),
        Metric(
            "average_precision",
            "average precision",
            needs_order=True,
            needs_positive=True,
            weights=Weights(8.0, 64.0, 0.05, 0.5),
        ),
        Metric("f1", "F1", needs_positive=True, weights=Weights(48.0, 96.0, 12.0, 1.25)),
        # A row that is given a probability of 0 costs 36.
        _loss("log_loss", "log loss", inf, Weights(8.0, 24.0, 0.1, 36.0)),
        _loss("brier", "Brier score", 2.0, Weights(faint=0.1)),
    )
}
