"""Adjust every comparison's tests within their families, and give the verdicts."""

import pandas as pd

from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.multiplicity import adjusted_by_family
from synthtrial.inference.verdicts import verdicts


def adjust(
    tests: pd.DataFrame, *, alpha: float, correction: str, one_family: bool = False
) -> pd.DataFrame:
    """Add q-values and verdicts to the rows of all datasets and settings.

    A family is all rows of one comparison, under the deciding metric or under one further metric.
    With `one_family`, it is the rows of all comparisons.
    A row whose p-values are NaN counts in its family and gets the verdict "failed".
    """
    kinds = "" if one_family else tests["comparison"]
    families = (kinds + tests["metric"].where(~tests["decides"], "")).to_numpy()
    q = {
        name: adjusted_by_family(tests[f"p_{name}"].to_numpy(float), families, correction)
        for name in ("exact", "population", "equivalent", "no_worse", "no_gain")
    }
    gains = tests["difference"].to_numpy(float) * [METRICS[name].sign for name in tests["metric"]]
    informative = tests["informative"].to_numpy(bool)
    decisions = {
        **{f"q_{name}": values for name, values in q.items()},
        "significant_on_dataset": q["exact"] <= alpha,
        "verdict": verdicts(q["population"], gains, alpha, q["equivalent"] <= alpha, informative),
        **{name: informative & (q[name] <= alpha) for name in ("no_worse", "no_gain")},
    }
    return pd.concat([tests, pd.DataFrame(decisions, index=tests.index)], axis=1)
