"""Misses, width and power of each method in one cell."""

from collections.abc import Iterable, Iterator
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
    if len(sizes) < 2 or sizes.min() < 2:
        return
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


def coverage(datasets: Iterable[Iterable[dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    """A row for each metric, comparison, number of trials and method."""
    table = pd.DataFrame([row for rows in datasets for row in rows])
    longest = table[table.trials == table.trials.max()].groupby(KEYS[:2]).estimate
    for key, rows in table.groupby(KEYS, sort=False):
        # Each dataset's truth is the mean over every trial of all the others.
        means, found = longest.get_group(key[:2]).to_numpy(), rows.estimate.to_numpy()
        truth, limit = (means.sum() - means) / (len(means) - 1), 1.96 * found.std(ddof=1)
        for method in METHODS:
            reach = rows[method].to_numpy()
            power = 100 * np.mean(found * np.sign(truth) > reach)
            yield dict(zip(KEYS, key, strict=True)) | {
                "method": method,
                "datasets": len(found),
                "truth": truth.mean(),
                "misses": 100 * np.mean(np.abs(found - truth) > reach),
                "width": np.median(reach) / limit,
                "power": power if abs(truth.mean()) >= MARGIN else np.nan,
            }
