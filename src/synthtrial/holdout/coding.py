"""A column's values as class codes, and the signs that it holds something other than classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.datasets.labels import (
    TRUTH_AS_NUMBER,
    by_likeness,
    coded,
    is_number,
    label_text,
    likeness,
)

_COMMON_CLASS_ROWS = 5


@dataclass(frozen=True)
class Coded:
    names: tuple[str, ...]
    codes: Ints  # positions in `names`; -1 where the cell is empty

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]

    def names_not_in(self, other: "Coded") -> dict[str, int]:
        """The names that `other` lacks, each with its number of rows."""
        known = set(other.names)
        sizes = zip(self.names, self.sizes.tolist(), strict=True)
        return {name: size for name, size in sizes if name not in known}

    def missing_rows(self) -> str:
        """The empty cells in words, or "" if there are none."""
        rows = np.flatnonzero(self.codes < 0)
        if not len(rows):
            return ""
        return f"row {rows[0] + 1}" + (f" and {len(rows) - 1} more" if len(rows) > 1 else "")


def code_column(values: np.ndarray) -> Coded:
    if values.dtype.kind in "biuf":
        distinct, codes = np.unique(values, return_inverse=True)
    else:
        cells = values.tolist()
        positions = {value: at for at, value in enumerate(dict.fromkeys(cells))}
        distinct = np.fromiter(positions, dtype=object)
        codes = np.fromiter(map(positions.__getitem__, cells), dtype=np.intp)
    # `probability > 0.5` is a usual way to predict the labels 0 and 1.
    texts = [TRUTH_AS_NUMBER.get(text, text) for text in label_text(distinct)]
    merged, names = coded(codes, texts)
    return Coded(names, merged)


def other_kind(column: Coded, truth: Coded) -> str:
    """What the column holds if that is clearly not predictions; otherwise ""."""
    rows = len(column.codes)
    unknown = column.names_not_in(truth)
    if not column.names:
        return "no values"
    if any(is_number(name) and not float(name).is_integer() for name in unknown):
        return "scores or probabilities"
    if len(column.names) == rows and len(unknown) >= rows / 2 >= len(truth.names):
        return "row ids"
    return ""


def is_coded_otherwise(column: Coded, truth: Coded) -> bool:
    """Whether the column names classes in another way, such as 0 and 1 for labels 1 and 2.

    A model may predict a class that the holdout happens to lack, and the share of labels that
    occur once estimates how often (Good and Turing). Far more than that points to another coding.
    So does an unknown name in place of a common class, among two classes or shifted numbers.
    """
    unknown_rows = sum(column.names_not_in(truth).values())
    if unknown_rows - np.count_nonzero(truth.sizes == 1) > 0.75 * len(column.codes):
        return True
    if not unknown_rows or len(column.names) != len(truth.names):
        return False
    is_replaced = max(truth.names_not_in(column).values()) >= _COMMON_CLASS_ROWS
    return is_replaced and (len(truth.names) == 2 or _is_shifted(column.names, truth.names))


def respelt(strays: Iterable[str], names: Iterable[str]) -> tuple[str, str] | None:
    """A stray name that differs from another only by case, letter width or a final full stop."""
    spellings = by_likeness(names)
    pairs = ((stray, name) for stray in strays for name in spellings[likeness(stray)])
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


def _is_shifted(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    if not all(name.isdecimal() for name in (*ours, *theirs)):
        return False
    pairs = zip(sorted(map(int, ours)), sorted(map(int, theirs)), strict=True)
    return len({a - b for a, b in pairs}) == 1
