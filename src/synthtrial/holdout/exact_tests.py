"""On one holdout of independent rows, two arms' accuracies have exact tests."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Bools
from synthtrial.config.arms import COMPARISONS, Fit
from synthtrial.inference.paired import p_at_least, paired_tests


def with_exact_tests(
    tests: pd.DataFrame, right: Mapping[Fit, Bools], alpha: float, margin: float, apply: bool
) -> pd.DataFrame:
    """Add the rows that only one arm gets right, as `wins` and `losses`.

    With `apply`, accuracy's tests become McNemar's, and its interval and margin tests Tango's.
    """
    rows = tests.to_dict("records")
    for row in rows:
        # One trial gives the sign-flip test nothing to flip.
        row |= dict.fromkeys(("p_exact", "log10_p_exact", "wins", "losses"), np.nan)
        if np.isnan(row["difference"]):
            continue
        arms = COMPARISONS[row["comparison"]]
        first, second = (right[Fit.of(arm, row["generator"], row["per_class"])] for arm in arms)
        (test,) = paired_tests(second, first[:, None], alpha=alpha)
        row |= {"wins": test.wins, "losses": test.losses}
        if apply and row["metric"] == "accuracy":
            no_worse = p_at_least(test.losses, test.wins, len(first), margin)
            no_gain = p_at_least(test.wins, test.losses, len(first), margin)
            row |= {"ci_low": test.ci_low, "ci_high": test.ci_high, "p_population": test.p_value}
            row |= {"p_no_worse": no_worse, "p_no_gain": no_gain}
            row["p_equivalent"] = max(no_worse, no_gain)
    return pd.DataFrame(rows)
