"""What a user's generator is asked for in one trial, and the check of its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing, named
from synthtrial.datasets.frames import to_frame
from synthtrial.datasets.labels import by_likeness, likeness
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import GeneratedRows

_EMPTY_WORDS = {"", "NA", "NaN", "nan"}


@dataclass(frozen=True)
class Request:
    """Each method that hands something to a generator makes a new copy of it.

    If `filled`, a generator gets filled cells, and a 0/1 flag for each column that had empty ones.
    """

    training: TrainingRows
    counts: Ints
    seed: int
    filled: bool = True

    @cached_property
    def columns(self) -> list[str]:
        """The dataset's columns, and then the flags."""
        names = list(self.training.dataset.columns)
        for column in self.training.encoding.flagged if self.filled else ():
            names.append(_unused(f"{names[column]}_is_empty", names))
        return names

    @property
    def label(self) -> str:
        """The label's name, in a table that has the features too."""
        return _unused(self.training.dataset.label_name, self.columns)

    def features(self) -> pd.DataFrame:
        return self.as_table(self.training.values)

    def as_table(self, rows: Floats) -> pd.DataFrame:
        cells = self.training.encoding.flag(rows) if self.filled else rows.copy()
        return to_frame(cells, self.columns, self.training.dataset.categories)

    def table(self) -> pd.DataFrame:
        """The features, and then the label."""
        labels = pd.Series(self.labels(), name=self.label, dtype="category")
        return pd.concat([self.features(), labels], axis=1)

    def labels(self) -> np.ndarray:
        return np.array(self.training.dataset.classes, dtype=object)[self.training.labels]

    def counts_by_class(self) -> dict[str, int]:
        return dict(zip(self.training.dataset.classes, self.counts.tolist(), strict=True))

    def answered(self, table: Any, labels: Any) -> GeneratedRows:
        """As `coded`, and each class has the rows that were asked for."""
        rows = self.coded(table, labels)
        given = np.bincount(rows.labels, minlength=len(self.counts))
        for (name, asked), count in zip(self.counts_by_class().items(), given, strict=True):
            if count != asked:
                raise UserError(f'it gave {count:,} rows of class "{name}", not {asked:,}.')
        return rows

    def coded(self, table: Any, labels: Any) -> GeneratedRows:
        """A DataFrame with the training columns' names, or an array with them in their order."""
        dataset, frame = self.training.dataset, self._in_order(table)
        labels = np.asarray(labels, dtype=object)
        if labels.shape not in ((len(frame),), (len(frame), 1)):
            raise UserError(f"it gave {len(frame):,} rows, and labels of shape {labels.shape}.")
        values, empty = np.full(frame.shape, np.nan), self._empty_cells(frame)
        numeric = np.delete(np.arange(frame.shape[1]), list(dataset.categories))
        values[:, numeric] = _numbers(frame.iloc[:, numeric], empty[:, numeric])
        for column, seen in self.training.encoding.seen.items():
            names = [dataset.categories[column][code] for code in seen]
            where = f'in column "{dataset.columns[column]}"'
            full = ~empty[:, column]
            values[full, column] = seen[_places(frame.iloc[:, column][full], names, where)]
        if frame.shape[1] > len(dataset.columns):
            values = self.training.encoding.unflag(values)
        return GeneratedRows(values, _places(labels.ravel(), dataset.classes, "as a class"))

    def _empty_cells(self, frame: pd.DataFrame) -> Bools:
        """Allowed only where the generator was given some. Other programs write them as words."""
        empty = np.zeros(frame.shape, bool)
        for column in () if self.filled else self.training.encoding.flagged:
            words = _EMPTY_WORDS - set(self.training.dataset.categories.get(column, ()))
            empty[:, column] = frame.iloc[:, column].isna() | frame.iloc[:, column].isin(words)
        return empty

    def _in_order(self, table: Any) -> pd.DataFrame:
        """An answer may leave out all the flags, and then has no empty cell."""
        columns, own = self.columns, len(self.training.dataset.columns)
        if isinstance(table, pd.DataFrame) and not isinstance(table.columns, pd.RangeIndex):
            table = table.rename(columns=str)
            if not table.columns.isin(columns[own:]).any():
                columns = columns[:own]
            if missing := [name for name in columns if name not in table.columns]:
                raise UserError(f"its output lacks {named('column', missing)}.")
            extra = table.columns[~table.columns.isin(columns) | table.columns.duplicated()]
            if len(extra):
                raise UserError(f"its output has {named('extra column', extra)}.")
            return table[columns]
        cells = np.asarray(table, dtype=object if isinstance(table, list | tuple) else None)
        if cells.ndim != 2 or cells.shape[1] not in (own, len(columns)):
            raise UserError(
                f"its output has shape {cells.shape}, and needs {len(columns)} columns."
            )
        return pd.DataFrame(cells, columns=columns[: cells.shape[1]], copy=False)


def _unused(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _numbers(frame: pd.DataFrame, empty: Bools) -> Floats:
    if any(dtype.kind not in "fiub" for dtype in set(frame.dtypes)):
        numbers = frame.map(_number).to_numpy(float)
    else:
        numbers = frame.to_numpy(float, na_value=np.nan)
    if (wrong := ~np.isfinite(numbers) & ~empty).any():
        row, column = np.argwhere(wrong)[0]
        raise UserError(
            f'it gave {_shown(frame.iloc[row, column])} in column "{frame.columns[column]}", '
            "which needs finite numbers."
        )
    return numbers


def _places(cells: Any, names: Sequence[str], where: str) -> Ints:
    """Each cell's place in `names`. Other programs write "1" as 1.0, and "true" as TRUE."""
    codes, given = pd.factorize(cells, use_na_sentinel=False)
    exact = {name: place for place, name in enumerate(names)}
    alike = by_likeness(names)
    places = []
    for cell in given:
        found = [str(cell)] if str(cell) in exact else alike.get(likeness(cell), [])
        if len(found) != 1 or pd.isna(cell):
            raise UserError(
                f"it gave {_shown(cell)} {where}, but the training rows have only {listing(names)}."
            )
        places.append(exact[found[0]])
    return np.array(places, dtype=int)[codes]


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def _shown(cell: Any) -> str:
    return f'"{str(cell)[:40]}"' if str(cell) else "an empty cell"
