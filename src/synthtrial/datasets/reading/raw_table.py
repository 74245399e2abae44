"""A source's cells, typed, before anything is decided about labels or leaks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.datasets.column_names import find_position
from synthtrial.datasets.labels import spelling, tidy


@dataclass
class Table:
    """One float64 matrix with NaN in empty cells, so that no step loops over numeric columns.

    Columns go by position. One listed in `words` is text, and holds indices into its list.
    """

    names: list[str]
    values: Floats
    words: dict[int, list[str]] = field(default_factory=dict)
    strays: dict[int, dict[int, str]] = field(default_factory=dict)  # words among numbers, by row
    doubts: dict[int, str] = field(default_factory=dict)  # why a column cannot be read as it is
    remarks: dict[int, str] = field(default_factory=dict)  # to be shown if the column is used
    unused: dict[int, str] = field(default_factory=dict)  # why a column is no feature by default
    label: int | None = None  # the format's own label column
    chosen: bool = False  # whether `features` named variables, which the reader has taken
    first_line: int | None = None  # where the first row stands in a text file or sheet
    relabelled: set[str] = field(default_factory=set)  # the classes before `relabel`
    reading: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = _distinct_names(self.names)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def find(self, column: int | str, key: str) -> int:
        """The position of the column that the config's `key` gives by name, or counted from 1."""
        position = find_position(column, self.names, key)
        if isinstance(column, int) and self.positions.get(str(column), position) != position:
            self.notes.append(
                f'`{key}: {column}` is a position, so it means column "{self.names[position]}". '
                f'For the column named "{column}", put the name in quotes.'
            )
        return position

    def texts(self, column: int) -> tuple[Ints, list[str | None]]:
        """Any column as codes into a list of spellings, with -1 in empty cells."""
        cells = self.values[:, column]
        if column in self.words:
            return np.nan_to_num(cells, nan=-1).astype(np.intp), list(self.words[column])
        distinct, codes = np.unique(cells, return_inverse=True)
        codes[np.isnan(cells)] = -1
        texts = [spelling(number) for number in distinct.tolist()]
        for row, word in self.strays.get(column, {}).items():
            codes[row] = len(texts)
            texts.append(word)
        return codes, texts

    def row_name(self, row: int) -> str:
        line = "" if self.first_line is None else f" (line {self.first_line + row})"
        return f"row {row + 1}{line}"


def beside(tables: Sequence[Table]) -> Table:
    """Tables with the same rows, side by side. All else about them is the first's."""
    first = tables[0]
    if len(tables) == 1:
        return first
    joined = replace(first, names=[], words={}, strays={}, doubts={}, remarks={}, unused={})
    for table in tables:
        if len(table.values) != len(first.values):
            raise UserError(
                f'the features have {len(first.values):,} rows, but "{table.names[0]}" has '
                f"{len(table.values):,}. Give one value a row."
            )
        start, taken = len(joined.names), set(joined.names)
        joined.names += [f"{name} (2)" if name in taken else name for name in table.names]
        for facts in ("words", "strays", "doubts", "remarks", "unused"):
            getattr(joined, facts).update({start + c: v for c, v in getattr(table, facts).items()})
    joined.values = np.hstack([table.values for table in tables])
    return joined


def _distinct_names(given: Sequence[str]) -> list[str]:
    names = [tidy(name) or f"column {position}" for position, name in enumerate(given, 1)]
    if len(set(names)) == len(names):
        return names
    counts = Counter(names)
    return [
        f"{name} (column {position})" if counts[name] > 1 else name
        for position, name in enumerate(names, 1)
    ]
