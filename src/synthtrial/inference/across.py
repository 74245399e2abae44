"""Does it help in general? Wilcoxon's signed-rank test on one difference for each dataset."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.config.arms import SETTING
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.multiplicity import adjusted_by_family
from synthtrial.inference.sign_flip import sign_flip_test
from synthtrial.inference.verdicts import verdicts

_SUMMARY = (
    *("datasets", "median_difference", "wins", "losses", "ties", "mean_rank"),
    *("r_plus", "r_minus", "p_wilcoxon"),
)


def across_datasets(comparisons: pd.DataFrame, *, alpha: float) -> pd.DataFrame:
    """A row for each setting and comparison, with Holm's correction over the settings.

    `mean_rank` is the setting's place among those of its classifier and `real_fraction`, averaged
    over datasets; 1 is the best. Under a loss, differences are turned so that more is better.
    A dataset whose difference is NaN fails its rows, and is named in `note`.
    """
    keys = [*SETTING, "comparison"]
    # Rounding lets equal differences tie, whatever order they were summed in.
    signs = [METRICS[name].sign for name in comparisons["metric"]]
    differences = comparisons["difference"].to_numpy(float).round(12) * signs
    datasets = comparisons["dataset"].to_numpy()
    places = np.empty(len(comparisons))
    for rows in _rows_by(
        comparisons, ["dataset", "classifier", "real_fraction", "comparison"]
    ).values():
        places[rows] = _ranks(-differences[rows])
    members = _rows_by(comparisons, keys)
    records = [(*key, *_summary(differences[rows], places[rows])) for key, rows in members.items()]
    table: dict[str, Any] = {
        name: [record[i] for record in records] for i, name in enumerate([*keys, *_SUMMARY])
    }
    families = np.array(table["comparison"])
    q = table["q_wilcoxon"] = adjusted_by_family(np.array(table["p_wilcoxon"]), families, "holm")
    table["verdict"] = verdicts(q, np.subtract(table["r_plus"], table["r_minus"]), alpha)
    table["note"] = [
        _note(differences[rows], datasets[rows], alpha / np.sum(families == family))
        if verdict in ("failed", "inconclusive")
        else ""
        for rows, family, verdict in zip(members.values(), families, table["verdict"], strict=True)
    ]
    return pd.DataFrame(table)


def signed_rank_test(differences: Floats) -> tuple[float, float, float]:
    """The rank sums of the gains and of the losses, and the exact two-sided p.

    As in Demsar (2006), ties share their mean rank and zeros give half of theirs to each sum.
    """
    ranks = _ranks(np.abs(differences))
    signed = np.sign(differences) * ranks
    p = sign_flip_test((2 * signed).astype(np.int64)).p_value
    return (ranks.sum() + signed.sum()) / 2, (ranks.sum() - signed.sum()) / 2, p


def _rows_by(frame: pd.DataFrame, columns: list[str]) -> dict[tuple[Any, ...], list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(zip(*(frame[name].tolist() for name in columns), strict=True)):
        rows[key].append(row)
    return rows


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right") + 1) / 2


def _summary(differences: Floats, places: Floats) -> tuple[Any, ...]:
    failed = np.isnan(differences).any()
    return (
        len(differences),
        np.median(differences),
        *(np.count_nonzero(np.sign(differences) == sign) for sign in (1, -1, 0)),
        places.mean(),
        *((math.nan,) * 3 if failed else signed_rank_test(differences)),
    )


def _note(differences: Floats, datasets: Any, level: float) -> str:
    if np.isnan(differences).any():
        return f"No result for {', '.join(datasets[np.isnan(differences)])}."
    # Even n wins out of n only give p = 2 / 2**n.
    fewest = math.ceil(math.log2(2 / level))
    if len(differences) < fewest:
        return (
            f"Too few datasets for any result: it takes at least {fewest}, "
            f"and the study has {len(differences)}."
        )
    if (differing := np.count_nonzero(differences)) < fewest:
        return f"The arms differ on only {differing} of the datasets; a result takes {fewest}."
    return ""
