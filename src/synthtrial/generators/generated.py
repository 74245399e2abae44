"""One trial's generated rows: in full, or as Gaussian draws that are expanded on demand."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.gaussian import ClassDraws


@dataclass(frozen=True)
class GeneratedRows:
    values: Floats  # coded like the dataset's, with no empty cell
    labels: Ints

    def in_full(self, training: TrainingRows) -> "GeneratedRows":
        return self


@dataclass(frozen=True)
class GaussianDraws:
    classes: list[ClassDraws]

    def in_full(self, training: TrainingRows) -> GeneratedRows:
        parts = [draws.expand(training.of_class(label)) for label, draws in enumerate(self.classes)]
        labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return GeneratedRows(np.vstack(parts), labels)


Generated = GeneratedRows | GaussianDraws


@dataclass(frozen=True)
class Generation:
    """What a generator gave in one trial, and what was noticed about it."""

    rows: Generated
    count: int
    copies: int  # generated rows that equal a training row
    notes: tuple[str, ...] = ()  # sentences that follow on from 'Generator "NAME" '
