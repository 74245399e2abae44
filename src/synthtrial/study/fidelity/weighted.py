"""Rows that are weighted to one mix of classes, so that a changed mix is no fault."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Weighted:
    cells: Floats  # coded rows, with the label as their last column
    weights: Floats  # they sum to 1

    @classmethod
    def to_mix(cls, cells: Floats, mix: Floats) -> "Weighted":
        """Each class weighs as in `mix`. Rows of a class that weighs nothing are left out."""
        cells = cells[mix[_labels(cells)] > 0]
        labels = _labels(cells)
        weights = mix[labels] / np.bincount(labels)[labels]
        return cls(cells, weights / weights.sum())

    @property
    def noise(self) -> float:
        """One over the number of unweighted rows that would give shares as precise."""
        return float(self.weights @ self.weights)


def class_counts(cells: Floats, classes: int) -> Ints:
    return np.bincount(_labels(cells), minlength=classes)


def alike(first: Floats, second: Floats, mix: Floats) -> tuple[Weighted, Weighted] | None:
    """Both tables at `mix`, over the classes that both have. None if there is no such class."""
    mix = mix * (np.minimum(class_counts(first, len(mix)), class_counts(second, len(mix))) > 0)
    return (Weighted.to_mix(first, mix), Weighted.to_mix(second, mix)) if mix.any() else None


def _labels(cells: Floats) -> Ints:
    return cells[:, -1].astype(int)
