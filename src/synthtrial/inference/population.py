"""The difference to expect on new data from the same source, and its uncertainty.

Given the dataset, trials are independent, so the mean difference has variance
(between trials) / trials + (between datasets). One dataset gives no unbiased estimate of the second
part. It is put together here from its causes, with weights that benchmarks/calibration checks.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.inference.student import Estimate, rule_of_three_error, trial_variance

_COVARIANCE_WEIGHT = 1.5  # above 1, because a held-out row also trains, in other trials
_CORRECTED_T_WEIGHT = 0.1  # steadies the covariances, which few trials measure roughly
_UNEVEN = 2.0  # the largest class's size over the smallest's
_MOST_BORROWED = 2.0  # accuracy's ratio means little where its differences barely vary


@dataclass(frozen=True)
class Components:
    """The two sources of error. More trials shrink the first; only more rows shrink the second."""

    difference: Floats
    trial_variance: Floats
    data_variance: Floats
    rows_seen: Floats
    units_seen: Floats

    def estimate(self, trials: Floats | int) -> Estimate:
        df = np.maximum(np.minimum(trials, self.units_seen) - 1.0, 1.0)
        error = np.sqrt(self.trial_variance / trials + self.data_variance)
        floor = rule_of_three_error(self.rows_seen, df)
        return Estimate(self.difference, np.maximum(error, floor), df)


def components(
    differences: Floats,
    holdout_per_train: Floats | float,
    evidence: Mapping[str, Floats],
    metric: str,
) -> Components:
    """`differences` has trials along its last axis; `evidence` is a `RowLedger`'s summary."""
    spread = evidence["accuracy_variance"]
    between_rows = spread - evidence["row_variance"] + evidence["row_covariance"]
    data = (
        _COVARIANCE_WEIGHT * (evidence["row_covariance"].clip(0) + between_rows.clip(0))
        + np.maximum(evidence["class_mix"], evidence["class_learning"])
        + _CORRECTED_T_WEIGHT * holdout_per_train * spread
    )
    mean, units = differences.mean(axis=-1), evidence["units_seen"]
    if metric == "accuracy":
        return Components(mean, spread, data, evidence["rows_seen"], units)
    borrowed = np.minimum(data / np.where(spread > 0, spread, np.inf), _MOST_BORROWED)
    own = trial_variance(differences)
    ratio = np.maximum(holdout_per_train, borrowed)
    at_stake = evidence.get("ranking_at_stake", 0.0) if metric == "roc_auc" else 0.0
    return Components(
        mean, own, own * ratio + (at_stake / 2) ** 2, evidence["balanced_rows_seen"], units
    )


def ranking_at_stake(best_auc: float, real_recalls: Floats, class_sizes: Ints) -> float:
    """How much AUC the linear SVM's real arm may gain or lose on another dataset.

    Where it mostly gives up a small class, it has no weights on some datasets and ranks well on
    others, and all trials of one dataset can fall on one side. Half this is the largest standard
    deviation that such a switch can have.
    """
    uneven = class_sizes.max() >= _UNEVEN * class_sizes.min()
    return max(best_auc - 0.5, 0.0) if uneven and np.nanmin(real_recalls) < 0.5 else 0.0


def method_description(metric: str) -> str:
    """How the population interval of this metric is made, for a paper's methods paragraph."""
    if metric == "accuracy":
        return (
            "These are t intervals by synthtrial's own method, which is calibrated by simulation. "
            "To the variance of the mean over trials it adds 1.5 times the covariance between "
            "trials that held out the same row and between rows held out in the same trial, a term "
            "for chance in the classes' sizes and training rows, and a tenth of the correction of "
            "Nadeau and Bengio (2003); a 95% interval reaches at least 3/n to each side, for n "
            "distinct holdout rows."
        )
    return (
        "These use the corrected resampled t (Nadeau and Bengio, 2003), which synthtrial widens "
        "where the holdout rows show trials to be more correlated than it assumes, and where a "
        "class has few rows or, for the area under the curve, is mostly missed by a linear SVM."
    )
