"""The metrics."""

from typing import NamedTuple


class Metric(NamedTuple):
    name: str  # also that of its function in inference/scoring.py
    title: str
    span: float = 1.0  # from the worst score to the best


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy"),
        Metric("balanced_accuracy", "balanced accuracy"),
        Metric("macro_f1", "macro F1"),
        Metric("mcc", "MCC", span=2.0),
        Metric("roc_auc", "ROC AUC"),
    )
}
