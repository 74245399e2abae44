"""Over many runs of the experiment, how often each method finds something in pure noise."""

import pandas as pd

from synthtrial.inference.winner import wilson_interval

P_COLUMNS = {
    "z": "p_value",
    "z_bh": "q_value",
    "binomial": "p_binomial",
    "permutation": "p_permutation",
}
_ACCURACIES = ["accuracy", "corrected_accuracy", "fresh_accuracy"]


def false_alarm_rates(runs: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """A row for each number of attempts and method, with the winners' mean accuracies."""
    lines = []
    for attempts, group in runs.groupby("attempts"):
        means = group[_ACCURACIES].mean().add_prefix("mean_").to_dict()
        for method, column in P_COLUMNS.items():
            rate = (group[column] <= alpha).mean()
            low, high = wilson_interval(rate, len(group), alpha)
            lines.append(
                {"attempts": attempts, "method": method, "alpha": alpha, "repeats": len(group)}
                | {"rate": rate, "ci_low": low, "ci_high": high}
                | means
            )
    return pd.DataFrame(lines)
