"""Run the product's trials on fresh datasets, and keep what any method could ask for."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from benchmarks.calibration.cells import Cell
from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.files import atomic
from synthtrial.base.seeding import stream
from synthtrial.config.arms import ARMS
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.inference.predictions import Predictions
from synthtrial.inference.scoring import SCORERS
from synthtrial.study.trial import Trial

HALVINGS = 10
HALF_TRIALS = 15
_GAUSSIAN = GeneratorConfig(name="gaussian")

Record = dict[str, Any]


class FiveNeighbours:
    """Plain nearest neighbours: scikit-learn's input checks cost more than this whole search."""

    def fit(self, rows: Floats, labels: Ints) -> Self:
        self._rows = rows
        self.classes_, self._labels = np.unique(labels, return_inverse=True)
        return self

    def predict_proba(self, rows: Floats) -> Floats:
        distances = (self._rows**2).sum(axis=1) - 2 * rows @ self._rows.T
        nearest = self._labels[np.argpartition(distances, 4, axis=1)[:, :5]]
        return np.eye(len(self.classes_))[nearest].mean(axis=1)

    def predict(self, rows: Floats) -> Ints:
        return self.classes_[self.predict_proba(rows).argmax(axis=1)]


def record_path(folder: Path, cell: Cell, number: int, kind: str = "trials") -> Path:
    return folder / "records" / cell.name / f"{kind}-{number}.npz"


def draw_dataset(cell: Cell, number: int) -> Dataset:
    """The cell's dataset of this number. A class that happens not to occur is left out."""
    name = f"{cell.name} #{number}"
    sample = cell.draw(stream(0, name, 0, "population"), cell.rows)
    classes, labels = np.unique(sample.labels, return_inverse=True)
    columns = tuple(map(str, range(sample.values.shape[1])))
    return Dataset(
        name, sample.values, columns, labels, tuple(map(str, classes)), {}, sample.groups
    )


def simulate(cell: Cell, number: int) -> Record:
    """One dataset's trials: each holdout's rows and predictions, and every metric's scores."""
    dataset = draw_dataset(cell, number)
    trials = [_trial(cell, dataset, trial, cell.holdout) for trial in range(cell.trials)]
    return {
        "labels": dataset.labels,
        "units": np.arange(len(dataset.labels)) if dataset.groups is None else dataset.groups,
        "sizes": np.array([len(arms[0].rows) for arms in trials]),
        "rows": np.concatenate([arms[0].rows for arms in trials]),
        "predicted": np.hstack([[arm.predicted for arm in arms] for arms in trials]).astype("i2"),
        "scores": np.array([_scores(dataset, arms) for arms in trials]),
    }


def simulate_halves(cell: Cell, number: int) -> Record:
    """Mean accuracies on disjoint random halves of a dataset: halvings x 2 x arms.

    Each half holds out as many rows as the whole does, as Nadeau and Bengio prescribe.
    """
    dataset = draw_dataset(cell, number)
    means = []
    for halving in range(HALVINGS):
        order = stream(0, dataset.name, halving, "halve").permutation(len(dataset.labels))
        for side, rows in enumerate(np.array_split(order, 2)):
            half = replace(
                dataset,
                name=f"{dataset.name}.{halving}.{side}",
                values=dataset.values[rows],
                labels=dataset.labels[rows],
            )
            trials = (_trial(cell, half, trial, 2 * cell.holdout) for trial in range(HALF_TRIALS))
            hits = [[arm.predicted == half.labels[arm.rows] for arm in arms] for arms in trials]
            means.append(np.mean(hits, axis=(0, 2)))
    return {"accuracy": np.reshape(means, (HALVINGS, 2, len(ARMS)))}


def _trial(cell: Cell, dataset: Dataset, number: int, holdout: float) -> list[Predictions]:
    trial = Trial(dataset, partition(dataset, 0, number, holdout), 0)
    generated = trial.generate(_GAUSSIAN, str(cell.per_class)).rows
    classifier = _classifier(cell.classifier)
    arms = trial.train(classifier, ["mixed", "generated"], generated)
    arms |= trial.train(classifier, ["real"], None)
    return [arms[arm] for arm in ARMS]


def _classifier(name: str) -> Any:
    if name == "tree":
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(random_state=0)
    return FiveNeighbours() if name == "knn" else ClassifierConfig(name=name)


def _scores(dataset: Dataset, arms: list[Predictions]) -> Floats:
    """Metrics x arms, with NaN where the product refuses to score."""
    truth = dataset.labels[arms[0].rows]
    scores = np.full((len(SCORERS), len(arms)), np.nan)
    for row, metric in zip(scores, SCORERS.values(), strict=True):
        with suppress(UserError):
            row[:] = [metric(truth, arm) for arm in arms]
    return scores


def simulate_missing(cell: Cell, datasets: int, folder: Path) -> None:
    """Save a record for each dataset that has none yet, so that a stopped run can resume."""
    halved = min(cell.halves, datasets)
    for kind, run, count in (("trials", simulate, datasets), ("halves", simulate_halves, halved)):
        for number in range(count):
            if not (path := record_path(folder, cell, number, kind)).exists():
                record = run(cell, number)
                with atomic(path) as partial, partial.open("wb") as file:
                    np.savez(file, **record)
