"""The interval for a holdout file or a split by time: python -m benchmarks.calibration.one_holdout

Its truth is the gain on all further rows, given the training table. So each training table is
fitted once in many trials, and a long run of further rows is cut into many holdouts.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.calibration.cells import EVEN, Cell
from benchmarks.calibration.models import CLASSIFIERS
from benchmarks.calibration.populations import Population, Sample, rings, shifted, subjects, table
from benchmarks.calibration.present import markdown
from benchmarks.calibration.simulate import draw_dataset
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.config.arms import COMPARISONS, Fit
from synthtrial.config.automatic import is_uneven
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import Split
from synthtrial.datasets.units.time_split import split_in_time
from synthtrial.inference.contrasts import Terms, contrast
from synthtrial.inference.evidence import Evidence
from synthtrial.study.running import Fits
from synthtrial.study.tally import Tally
from synthtrial.study.trial import Trial

FITTED, USED, HOLDOUTS, FURTHER = 30, 15, 12, 60  # trials, and holdouts used and drawn


def drifting(memory: int, run: int) -> Population:
    """Sensors that drift for about `memory` rows, and a label that stays for about `run`."""

    def draw(rng: np.random.Generator, rows: int) -> Sample:
        spells = np.cumsum(rng.random(rows) < 1 / run)
        labels, keep = rng.integers(2, size=rows + 1)[spells], 1 - 1 / memory
        drift = lfilter([np.sqrt(1 - keep**2)], [1, -keep], rng.normal(size=(rows, 5)), axis=0)
        return Sample(0.7 * (drift + rng.normal(size=(rows, 5))) + 0.6 * labels[:, None], labels)

    return draw


FILES = (
    Cell("Gaussian", shifted(EVEN, 10, 2), 400),
    Cell("rare class", shifted((0.92, 0.08), 5, 1.8), 1200, "logistic"),
    Cell("skewed", shifted((0.65, 0.35), 4, 1.4, "skewed"), 600, per_class="real"),
    Cell(
        "health (randhie)", table("randhie"), 800, "logistic", generator="copula", per_class="real"
    ),
    Cell("rings", rings, 320, "forest", per_class="real"),
    Cell("grouped", subjects(4, 1.8, one_label=True), 640, "logistic", per_class="real"),
)
TIMES = (
    Cell("short drift", drifting(5, 3), 800, "logistic", per_class="real"),
    Cell("long drift", drifting(30, 15), 2000, per_class="real"),
    Cell("long drift, changing labels", drifting(30, 1), 1200, "logistic", per_class="real"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=30, help="training tables from each source")
    cases = product((*FILES, *TIMES), range(parser.parse_args().tables))
    with one_thread():
        found = pd.DataFrame([row for case in cases for row in outcomes(*case)])
    found["holdout"] = found.cell.map({c.population: "time" for c in TIMES}).fillna("file")
    cells = found.groupby(["holdout", "cell", "metric", "comparison"], sort=False).missed.mean()
    for key in ("holdout", "cell", "metric"):
        shown = cells.groupby(key, sort=False).agg(["mean", "max"]).map("{:.1%}".format)
        print(f"\n{markdown(shown)}")


def outcomes(cell: Cell, number: int) -> Iterator[dict[str, Any]]:
    """A holdout has a quarter as many rows as train."""
    size = cell.rows // 4
    whole = draw_dataset(f"{cell.name} #{number}", cell.draw, cell.rows + FURTHER * size)
    start = (
        cell.rows
        if whole.groups is None
        else int(whole.groups.searchsorted(whole.groups[cell.rows]))
    )
    whole = replace(whole, fixed_holdout=np.arange(start, len(whole.labels)))
    trials = [_fits(cell, whole, start, trial) for trial in range(FITTED)]
    names = [n for n, m in METRICS.items() if cell.classifier != "svm" or not m.needs_probabilities]
    terms, evidence = _evidence(replace(whole, groups=None), trials, names)
    truth = {metric: terms.of(own.scores.mean(axis=1)) for metric, own in evidence.items()}

    rng = np.random.default_rng(number)
    for place in range(HOLDOUTS):
        held = np.arange(size) + place * size * (FURTHER // HOLDOUTS)
        some = [trials[at] for at in rng.permutation(FITTED)[:USED]]
        try:
            terms, evidence = _evidence(*_narrowed(cell, whole, start, held, some), names)
        except UserError:  # a holdout that lacks a class
            continue
        for metric, own in evidence.items():
            found = contrast(own, terms)
            missed = np.abs(found.difference - truth[metric]) > found.half_width(0.05)
            for name, miss in zip(COMPARISONS, missed, strict=True):
                yield {
                    "cell": cell.population,
                    "metric": metric,
                    "comparison": name,
                    "missed": miss,
                }


def _fits(cell: Cell, whole: Dataset, start: int, number: int) -> Fits:
    split = Split(number, np.arange(start), np.arange(start, len(whole.labels)))
    trial, classifier = (
        Trial(whole, split, 0, 1, is_uneven(whole.class_sizes)),
        CLASSIFIERS[cell.classifier],
    )
    rows = trial.generate(GeneratorConfig(name=cell.generator), cell.per_class).rows
    arms = trial.train(classifier, ["mixed", "generated", "real"], rows)
    arms |= trial.train_control(classifier, cell.per_class)
    return {Fit(arm): made for arm, made in arms.items()}


def _narrowed(
    cell: Cell, whole: Dataset, start: int, held: np.ndarray, trials: list[Fits]
) -> tuple[Dataset, list[Fits]]:
    rows, new = np.r_[:start, start + held], start + np.arange(len(held))
    groups = None if whole.groups is None else np.unique(whole.groups[rows], return_inverse=True)[1]
    dataset = replace(
        whole,
        values=whole.values[rows],
        labels=whole.labels[rows],
        groups=groups,
        fixed_holdout=new,
    )
    if cell in TIMES:
        order = np.arange(len(rows))
        dataset = split_in_time(dataset, 1.0 * order, order, len(held) / len(rows), is_given=True)
    return dataset, [
        {
            fit: replace(made, rows=new, predicted=made.predicted[held], scores=made.scores[held])
            for fit, made in fits.items()
        }
        for fits in trials
    ]


def _evidence(
    dataset: Dataset, trials: list[Fits], names: list[str]
) -> tuple[Terms, dict[str, Evidence]]:
    tally = Tally(dataset, names, len(dataset.classes) - 1)
    for fits in trials:
        tally.add(fits)
    pairs = [[tally.fits.index(Fit(arm)) for arm in pair] for pair in COMPARISONS.values()]
    return Terms.differences(*np.transpose(pairs)), tally.evidence()


if __name__ == "__main__":
    main()
