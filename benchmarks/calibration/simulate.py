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


def draw_dataset(name: str, population: Population, rows: int) -> Dataset:
    """The population's dataset of this name. A class that happens not to occur is left out."""
    sample = population(stream(0, name, 0, "population"), rows)
    classes, labels = np.unique(sample.labels, return_inverse=True)
    columns, names = tuple(map(str, range(sample.values.shape[1]))), tuple(map(str, classes))
    return Dataset(name, sample.values, columns, labels, names, sample.categories, sample.groups)


def simulate(cell: Cell, number: int, folder: Path) -> tuple[Dataset, list[Arms]]:
    """One dataset and its trials. They are kept in `folder`, so that a stopped run can resume."""
    dataset = draw_dataset(f"{cell.name} #{number}", cell.draw, cell.rows)
    path = folder / cell.name / f"{number}.pickle"
    if not path.exists():
        trials = [_trial(cell, dataset, trial) for trial in range(cell.trials)]
        with atomic(path) as partial:
            partial.write_bytes(pickle.dumps(trials))
    return dataset, pickle.loads(path.read_bytes())


def _trial(cell: Cell, dataset: Dataset, number: int) -> Arms:
    balanced = cell.class_weight == "auto" and is_uneven(dataset.class_sizes.tolist())
    trial = Trial(dataset, partition(dataset, 0, number, 0.2), 0, balanced=balanced)
    generated = trial.generate(GeneratorConfig(name=cell.generator), cell.per_class).rows
    classifier = CLASSIFIERS[cell.classifier]
    arms = trial.train(classifier, ["mixed", "generated"], generated)
    return (
        arms
        | trial.train(classifier, ["real"], None)
        | trial.train_control(classifier, cell.per_class)
    )
