"""A column's cells in a few named bins, which the real rows decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Bins:
    """The last bin is for empty cells."""

    edges: Floats  # a number at an edge goes to the bin above it
    kept: Ints  # the categories that have a bin of their own; the others share one
    categories: Sequence[str]

    @classmethod
    def of(cls, cells: Floats, categories: Sequence[str], numbers: int, kinds: int) -> "Bins":
        """About `numbers` equally full bins, or the `kinds` commonest categories."""
        cells = np.sort(cells[~np.isnan(cells)])
        if categories:
            sizes = np.bincount(cells.astype(int))
            kept = np.sort(np.argsort(-sizes, kind="stable")[: min(kinds, np.count_nonzero(sizes))])
            return cls(cells[:0], kept, categories)
        # Edges lie between values, so that noise around a whole number stays in that number's bin.
        marks = cells[np.arange(1, numbers) * len(cells) // numbers] if len(cells) else cells
        shared = marks[1:][marks[1:] == marks[:-1]]
        steps = np.union1d(cells.searchsorted(marks), cells.searchsorted(shared, "right"))
        steps = steps[(steps > 0) & (steps < len(cells))]
        return cls(cells[steps - 1] / 2 + cells[steps] / 2, steps[:0], ())

    def __len__(self) -> int:
        return len(self.edges) + len(self.kept) + 2

    def places(self, cells: Floats) -> Ints:
        if self.categories:
            table = np.full(len(self.categories), len(self.kept))
            table[self.kept] = np.arange(len(self.kept))
            places = table[np.nan_to_num(cells).astype(int)]
        else:
            # With so few edges, comparing with each is quicker than a search.
            places = (cells.copy() >= self.edges[:, None]).sum(axis=0, dtype=np.uint8)
        return np.where(np.isnan(cells), np.intp(len(self) - 1), places)

    def names(self) -> list[str]:
        if self.categories:
            return [*(self.categories[code] for code in self.kept), "(other)", "(empty)"]
        if not len(self.edges):
            return ["any number", "(empty)"]
        spelt = ([f"{edge:.{digits}g}" for edge in self.edges] for digits in count(4))
        texts = next(each for each in spelt if len(set(each)) == len(set(self.edges)))
        between = (f"{low} to {high}" for low, high in pairwise(texts))
        return [f"under {texts[0]}", *between, f"{texts[-1]} or more", "(empty)"]
