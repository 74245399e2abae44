"""The metrics."""

from math import inf
from typing import NamedTuple


class Metric(NamedTuple):
    name: str  # also that of its function in inference/scoring.py
    title: str
    span: float = 1.0  # from the worst score to the best
    sign: int = 1  # -1 for a loss
    by_class: bool = True  # whether a small class counts for more than its share of the rows
    follows_mix: bool = True  # whether the holdout's class mix moves the score
    least: float = 2.0  # a 95% interval reaches this far to each side, over the rows seen
    needs_probabilities: bool = False
    needs_positive: bool = False  # whether it is about one class


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", by_class=False),
        Metric("balanced_accuracy", "balanced accuracy", follows_mix=False),
        Metric("macro_f1", "macro F1"),
        Metric("mcc", "MCC", span=2.0),
        Metric("roc_auc", "ROC AUC", follows_mix=False),
        Metric("average_precision", "average precision", least=1.0, needs_positive=True),
        Metric("f1", "F1", needs_positive=True),
        Metric(
            "log_loss", "log loss", inf, -1, by_class=False, least=1.0, needs_probabilities=True
        ),
        Metric(
            "brier", "Brier score", 2.0, -1, by_class=False, least=0.5, needs_probabilities=True
        ),
    )
}
