"""One trial's generated rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.sampling import sample_classes
from synthtrial.datasets.training_rows import TrainingRows


class Generated(Protocol):
    """Rows in full, or in a compact form from which the training rows give them back."""

    def in_full(self, training: TrainingRows) -> "GeneratedRows": ...

    def some(
        self, training: TrainingRows, columns: Ints, quota: int, rng: np.random.Generator
    ) -> "GeneratedRows":
        """A fair sample of up to `quota` rows a class, in these `columns`."""

    def arrays(self) -> Mapping[str, np.ndarray]:
        """What is stored."""


@dataclass(frozen=True)
class GeneratedRows:
    values: Floats  # coded like the dataset's, with NaN in empty cells
    labels: Ints

    def in_full(self, training: TrainingRows) -> "GeneratedRows":
        return self

    def some(
        self, training: TrainingRows, columns: Ints, quota: int, rng: np.random.Generator
    ) -> "GeneratedRows":
        chosen = sample_classes(self.labels, quota, rng)
        return GeneratedRows(self.values[np.ix_(chosen, columns)], self.labels[chosen])

    def arrays(self) -> Mapping[str, np.ndarray]:
        return vars(self)


@dataclass(frozen=True)
class Generation:
    """What a generator gave in one trial, and what was noticed about it."""

    rows: Generated
    count: int
    copies: int  # generated rows that equal a training row
    notes: tuple[str, ...] = ()  # sentences that follow on from 'Generator "NAME" '


@dataclass
class GenerationSummary:
    """What was noticed about a generator's output, summed over trials."""

    count: int = 0
    copies: int = 0
    notes: list[str] = field(default_factory=list)
    failure: str = ""  # why a trial failed, which fails the setting

    def add(self, other: "Generation | GenerationSummary") -> None:
        """Only the first failure is kept, since what else was made depends on the blocks."""
        self.failure = self.failure or getattr(other, "failure", "")
        self.count, self.copies = self.count + other.count, self.copies + other.copies
        self.notes = list(dict.fromkeys([*self.notes, *other.notes]))
        if self.failure:
            self.count, self.copies, self.notes = 0, 0, []
