"""Adjust every test within its family, and decide."""

from dataclasses import fields

import numpy as np
import pandas as pd

from synthtrial.inference.advice import advice, trials_needed
from synthtrial.inference.multiplicity import adjusted_by_family, next_level
from synthtrial.inference.population import Components
from synthtrial.inference.verdicts import verdicts


def adjust(tests: pd.DataFrame, *, alpha: float, correction: str, margin: float) -> pd.DataFrame:
    """Add q-values, verdicts and advice to the rows of all datasets and settings.

    A family is all rows of one comparison. A row whose p-values are NaN counts in its family and
    gets the verdict "failed".
    """
    families = tests["comparison"].to_numpy()
    q = {
        name: adjusted_by_family(tests[f"p_{name}"].to_numpy(float), families, correction)
        for name in ("exact", "population", "equivalent", "no_worse")
    }
    verdict = verdicts(q["population"], tests["difference"], alpha, q["equivalent"] <= alpha)
    levels = np.empty((2, len(tests)))
    for family in set(families):
        members = families == family
        for level, name in zip(levels, ("population", "equivalent"), strict=True):
            level[members] = next_level(q[name][members], alpha, correction)
    undecided = verdict == "inconclusive"
    parts = Components(*(tests[field.name].to_numpy(float) for field in fields(Components)))
    needed = trials_needed(parts, tests["trials"].to_numpy(float), levels, margin)
    needed[~undecided] = np.nan
    decisions = {
        **{f"q_{name}": values for name, values in q.items()},
        "significant_on_dataset": q["exact"] <= alpha,
        "verdict": verdict,
        "no_worse": q["no_worse"] <= alpha,
        "trials_needed": needed,
        "advice": [advice(n) if open_ else "" for n, open_ in zip(needed, undecided, strict=True)],
    }
    return pd.concat([tests, pd.DataFrame(decisions, index=tests.index)], axis=1)
