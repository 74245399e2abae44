"""The metrics."""

from math import inf
from typing import Any, NamedTuple


class Metric(NamedTuple):
    name: str  # also that of its function in inference/scoring.py
    title: str
    span: float = 1.0  # from the worst score to the best
    sign: int = 1  # -1 for a loss
    by_class: bool = True  # whether a small class counts for more than its share of the rows
    follows_mix: bool = True  # whether the holdout's class mix moves the score
    least: float = 2.0  # a 95% interval reaches this far to each side, over the rows seen
    class_term: float = 4.0  # the weight, in the interval, of chance in what each class trains on
    needs_probabilities: bool = False
    needs_positive: bool = False  # whether it is about one class


_LOSS: dict[str, Any] = {
    "sign": -1,
    "by_class": False,
    "class_term": 1.0,
    "needs_probabilities": True,
}
METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", by_class=False),
        Metric("balanced_accuracy", "balanced accuracy", follows_mix=False),
        Metric("macro_f1", "macro F1"),
        Metric("mcc", "MCC", span=2.0),
        Metric("roc_auc", "ROC AUC", follows_mix=False),
        Metric("average_precision", "average precision", least=1.0, needs_positive=True),
        Metric("f1", "F1", class_term=48.0, needs_positive=True),
        Metric("log_loss", "log loss", inf, least=1.0, **_LOSS),
        Metric("brier", "Brier score", 2.0, least=0.5, **_LOSS),
    )
}
