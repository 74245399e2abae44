"""Empty cells and categories as numbers, in a way that is learned from training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.dataset import Dataset


@dataclass(frozen=True)
class Encoding:
    """Works on coded rows: a float matrix with category indices, and NaN in empty cells.

    A column that is empty in some training row gets a flag: one more column, which is 1 where the
    cell is empty. Flags come last, in the order of their columns.
    """

    fills: dict[int, float]
    seen: dict[int, Ints]  # for each categorical column, the categories that training rows have
    flagged: list[int]

    @classmethod
    def fit(
        cls, values: Floats, train: Ints, categorical: Iterable[int], gaps: Iterable[int] = ()
    ) -> "Encoding":
        """Learn from `values[train]`. The `gaps` columns get their median or their mode."""
        fills, seen, gaps = {}, {}, sorted(gaps)
        for column in sorted(categorical):
            codes, counts = np.unique(_present(values[train, column]), return_counts=True)
            seen[column], fills[column] = codes.astype(int), codes[counts.argmax()]
        for column in set(gaps) - set(seen):
            fills[column] = float(np.median(_present(values[train, column])))
        flagged = [column for column in gaps if np.isnan(values[train, column]).any()]
        return cls({column: fills[column] for column in gaps}, seen, flagged)

    @property
    def is_plain(self) -> bool:
        """Whether `expand` leaves the training rows as they are."""
        return not self.seen and not self.flagged

    def flag(self, rows: Floats) -> Floats:
        """A copy of `rows` with its empty cells filled, and then the flags."""
        filled = np.hstack([rows, np.isnan(rows[:, self.flagged])], dtype=float)
        for column, value in self.fills.items():
            filled[np.isnan(rows[:, column]), column] = value
        return filled

    def unflag(self, filled: Floats) -> Floats:
        """Undo `flag`: a cell is empty where its flag is over a half."""
        if not self.flagged:
            return filled
        rows, flags = np.hsplit(filled, [-len(self.flagged)])
        rows = rows.copy()
        rows[:, self.flagged] = np.where(flags > 0.5, np.nan, rows[:, self.flagged])
        return rows

    def expand(self, rows: Floats) -> Floats:
        """The filled numeric columns, an indicator for each seen category, and the flags.

        An unseen category sets no indicator, and nor does an empty cell that has a flag.
        """
        filled = self.flag(rows) if self.fills else rows
        if not self.seen:
            return filled
        cells, flags = np.hsplit(filled, [rows.shape[1]])
        indicators = [
            (rows if column in self.flagged else cells)[:, [column]] == codes
            for column, codes in self.seen.items()
        ]
        numeric = np.delete(cells, list(self.seen), axis=1)
        return np.hstack([numeric, *indicators, flags], dtype=float)

    def collapse(self, expanded: Floats) -> Floats:
        """Undo `expand`: each categorical column takes the category with the largest indicator."""
        if not self.seen:
            return self.unflag(expanded)
        end = expanded.shape[1] - len(self.flagged)
        start = end - sum(len(codes) for codes in self.seen.values())
        width = start + len(self.seen)
        rows = np.empty((len(expanded), width + len(self.flagged)))
        rows[:, np.delete(np.arange(width), list(self.seen))] = expanded[:, :start]
        rows[:, width:] = expanded[:, end:]
        for column, codes in self.seen.items():
            rows[:, column] = codes[expanded[:, start : start + len(codes)].argmax(axis=1)]
            start += len(codes)
        return self.unflag(rows)


def encoded_width(dataset: Dataset) -> int:
    """The most columns that a trial's expanded rows can have."""
    indicators = sum(len(names) - 1 for names in dataset.categories.values())
    return len(dataset.columns) + indicators + len(dataset.gaps)


def gaps_of(rows: Floats) -> list[int]:
    """The columns that have an empty cell."""
    return np.flatnonzero(np.isnan(rows).any(axis=0)).tolist()


def _present(cells: Floats) -> Floats:
    """A column's filled cells, or a lone 0 if it has none."""
    present = cells[~np.isnan(cells)]
    return present if len(present) else np.zeros(1)
