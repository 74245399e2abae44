"""Run the product's trials on fresh datasets, and keep every prediction."""

import pickle
from pathlib import Path

import numpy as np

from benchmarks.calibration.cells import Cell
from benchmarks.calibration.models import CLASSIFIERS
from benchmarks.calibration.populations import Population
from synthtrial.base.files import atomic
from synthtrial.base.seeding import stream
from synthtrial.config.automatic import is_uneven
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Arms, Trial

_RARE = 0.05


def draw_dataset(name: str, population: Population, rows: int) -> Dataset:
    """The population's dataset of this name. A class that happens not to occur is left out."""
    sample = population(stream(0, name, 0, "population"), rows)
    classes, labels = np.unique(sample.labels, return_inverse=True)
    columns, names = tuple(map(str, range(sample.values.shape[1]))), tuple(map(str, classes))
    return Dataset(name, sample.values, columns, labels, names, sample.categories, sample.groups)


def datasets_of(cell: Cell, count: int) -> list[Dataset]:
    drawn = (draw_dataset(f"{cell.name} #{n}", cell.draw, cell.rows) for n in range(count))
    return [own for own in drawn if len(own.classes) > 1 and own.class_sizes.min() > 1]


def weightings(cell: Cell, datasets: list[Dataset]) -> list[bool]:
    """Whether each dataset's classes are weighted. A choice too rare to judge is dropped."""
    chosen = [cell.class_weight == "auto" and is_uneven(d.class_sizes.tolist()) for d in datasets]
    share = np.mean(chosen)
    return chosen if _RARE <= share <= 1 - _RARE else [bool(share > 0.5)] * len(chosen)


def simulate(cell: Cell, dataset: Dataset, balanced: bool, folder: Path) -> list[Arms]:
    """One dataset's trials. They are kept in `folder`, so that a stopped run can resume."""
    path = folder / cell.name / f"{dataset.name}{', weighted' * balanced}.pickle"
    if not path.exists():
        trials = [_trial(cell, dataset, trial, balanced) for trial in range(cell.trials)]
        with atomic(path) as partial:
            partial.write_bytes(pickle.dumps(trials))
    return pickle.loads(path.read_bytes())


def _trial(cell: Cell, dataset: Dataset, number: int, balanced: bool) -> Arms:
    trial = Trial(dataset, partition(dataset, 0, number, 0.2), 0, balanced=balanced)
    generated = trial.generate(GeneratorConfig(name=cell.generator), cell.per_class).rows
    classifier = CLASSIFIERS[cell.classifier]
    arms = trial.train(classifier, ["mixed", "generated"], generated)
    return (
        arms
        | trial.train(classifier, ["real"], None)
        | trial.train_control(classifier, cell.per_class)
    )
