"""Filling of empty cells and one-hot encoding, both learned from training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.dataset import Dataset


@dataclass(frozen=True)
class Encoding:
    """Works on coded rows: a float matrix whose categorical columns hold category indices."""

    fills: dict[int, float]
    seen: dict[int, Ints]  # for each categorical column, the categories that training rows have

    @classmethod
    def fit(
        cls, values: Floats, train: Ints, categorical: Iterable[int], gaps: Iterable[int] = ()
    ) -> "Encoding":
        """Learn from `values[train]`. The `gaps` columns get their median or their mode."""
        fills, seen = {}, {}
        for column in sorted(categorical):
            codes, counts = np.unique(_present(values[train, column]), return_counts=True)
            seen[column], fills[column] = codes.astype(int), codes[counts.argmax()]
        for column in set(gaps) - set(seen):
            fills[column] = float(np.median(_present(values[train, column])))
        return cls({column: fills[column] for column in gaps}, seen)

    def fill(self, rows: Floats) -> Floats:
        """Fill `rows` in place."""
        for column, value in self.fills.items():
            rows[np.isnan(rows[:, column]), column] = value
        return rows

    def expand(self, rows: Floats) -> Floats:
        """The numeric columns, then an indicator for each seen category. Unseen ones get none."""
        if not self.seen:
            return rows
        indicators = [rows[:, [column]] == codes for column, codes in self.seen.items()]
        return np.hstack([np.delete(rows, list(self.seen), axis=1), *indicators], dtype=float)

    def collapse(self, expanded: Floats) -> Floats:
        """Undo `expand`: each categorical column takes the category with the largest indicator."""
        if not self.seen:
            return expanded
        start = expanded.shape[1] - sum(len(codes) for codes in self.seen.values())
        rows = np.empty((len(expanded), start + len(self.seen)))
        rows[:, np.delete(np.arange(rows.shape[1]), list(self.seen))] = expanded[:, :start]
        for column, codes in self.seen.items():
            rows[:, column] = codes[expanded[:, start : start + len(codes)].argmax(axis=1)]
            start += len(codes)
        return rows


def encoded_width(dataset: Dataset) -> int:
    """The most columns that a trial's expanded rows can have."""
    return len(dataset.columns) + sum(len(names) - 1 for names in dataset.categories.values())


def _present(cells: Floats) -> Floats:
    """A column's filled cells, or a lone 0 if it has none."""
    present = cells[~np.isnan(cells)]
    return present if len(present) else np.zeros(1)
