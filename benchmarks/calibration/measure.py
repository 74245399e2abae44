"""Misses, width and power of each method in one cell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import TRIAL_COUNTS, Cell
from synthtrial.config.arms import COMPARISONS, Fit
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.datasets.dataset import Dataset
from synthtrial.inference.contrasts import Terms, contrast
from synthtrial.inference.student import corrected_t
from synthtrial.study.tally import Tally
from synthtrial.study.trial import Arms

ALPHA = 0.05
MARGIN = 0.01
METHODS = ("default", "corrected t", "independent trials")
KEYS = ["metric", "comparison", "trials"]


def intervals(cell: Cell, dataset: Dataset, trials: list[Arms]) -> Iterator[dict[str, Any]]:
    """One dataset's estimates and half-widths. The positive class is the population's last."""
    sizes = dataset.class_sizes
    names = [n for n, m in METRICS.items() if cell.classifier != "svm" or not m.needs_probabilities]
    tally, ratio = (
        Tally(dataset, names, len(sizes) - 1),
        len(trials[0]["real"].rows) / trials[0]["real"].n_train,
    )
    for done, arms in enumerate(trials, 1):
        tally.add({Fit(arm): made for arm, made in arms.items()})
        if done in TRIAL_COUNTS:
            pairs = [[tally.fits.index(Fit(arm)) for arm in pair] for pair in COMPARISONS.values()]
            terms = Terms.differences(*np.transpose(pairs))
            for metric, evidence in tally.evidence().items():
                ours, differences = contrast(evidence, terms), terms.of(evidence.scores)
                others = (corrected_t(differences, r, ours.rows_seen) for r in (ratio, 0.0))
                reaches = [estimate.half_width(ALPHA) for estimate in (ours, *others)]
                for name, estimate, *own in zip(
                    COMPARISONS, ours.difference, *reaches, strict=True
                ):
                    cells = (metric, name, done, estimate, *own)
                    yield dict(zip((*KEYS, "estimate", *METHODS), cells, strict=True))


def coverage(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A row for each metric, comparison, number of trials and method.

    An interval speaks for its own design. Where `auto` weights only some datasets, `table` has
    every dataset under both designs, and each is judged under the one that it has `chosen`.
    """
    design = ["weighted", "metric", "comparison"]
    longest = table[table.trials == table.trials.max()].set_index([*design, "dataset"]).estimate
    groups = longest.groupby(design)
    # Each dataset's truth is the mean over every trial of all the others.
    truths = (groups.transform("sum") - longest) / (groups.transform("size") - 1)
    table = table.join(truths.rename("truth"), on=[*design, "dataset"])
    table["limit"] = 1.96 * table.groupby([*design, "trials"]).estimate.transform("std")
    for key, rows in table[table.chosen].groupby(KEYS, sort=False):
        for method in METHODS:
            power = 100 * np.mean(rows.estimate * np.sign(rows.truth) > rows[method])
            yield dict(zip(KEYS, key, strict=True)) | {
                "method": method,
                "datasets": len(rows),
                "truth": rows.truth.mean(),
                "misses": 100 * np.mean(np.abs(rows.estimate - rows.truth) > rows[method]),
                "width": np.median(rows[method] / rows.limit),
                "power": power if abs(rows.truth.mean()) >= MARGIN else np.nan,
            }
