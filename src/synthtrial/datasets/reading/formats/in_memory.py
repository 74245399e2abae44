"""Arrays, lists, sparse matrices and DataFrames as Tables."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from math import isnan
from typing import Any

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.datasets.labels import label_text
from synthtrial.datasets.reading.cells import NESTED, Style, set_categories, set_text
from synthtrial.datasets.reading.raw_table import Table, beside
from synthtrial.datasets.reading.size import check_shape

_NUMBER_TYPES = (int, float, np.integer, np.floating, type(None))


def from_matrix(matrix: Any, style: Style, prefix: str = "x") -> Table:
    """A DataFrame, or anything with rows and columns, whose columns are then x1, x2 and so on."""
    if hasattr(matrix, "to_pandas"):
        matrix = matrix.to_pandas()
    if hasattr(matrix, "columns"):
        return _from_frame(matrix, style)
    if hasattr(matrix, "toarray"):
        check_shape(matrix.shape[0], matrix.shape[-1])
        matrix = matrix.toarray()
    array = as_array(matrix)
    if array.dtype.names:
        return from_columns(array.dtype.names, [array[name] for name in array.dtype.names], style)
    if array.ndim == 0 or array.size == 0 or (array.ndim == 1 and np.ndim(array[0])):
        raise UserError("the features are no table. Give rows that are all of one length.")
    array = array.reshape(len(array), -1)
    check_shape(*array.shape)
    names = [f"{prefix}{position}" for position in range(1, array.shape[1] + 1)]
    if array.dtype.kind in "iuf":
        return Table(names, np.array(array, np.float64, order="C"))
    # An array of text has one type for all its columns, which says nothing about any of them.
    typed = style.typed and array.dtype.kind not in "US"
    return from_columns(names, list(array.T), replace(style, typed=typed))


def from_columns(names: Sequence[str], columns: Sequence[Any], style: Style) -> Table:
    rows = len(columns[0]) if len(columns) else 0
    check_shape(rows, len(columns))
    table = Table(list(names), np.empty((rows, len(columns))))
    for position, cells in enumerate(columns):
        _fill(table, position, cells, style)
    return table


def with_vectors(table: Table, vectors: dict[str, Any], style: Style) -> Table:
    """`table` with further columns at its end, for a label or group that came apart from it."""
    return beside(
        [table, *(from_columns([name], [cells], style) for name, cells in vectors.items())]
    )


def as_vector(given: Any, name: str) -> Any:
    """One value a row, from a vector, a single column or one-hot rows."""
    if hasattr(given, "cat") or (hasattr(given, "categories") and given.ndim == 1):
        return given
    array = as_array(given.toarray() if hasattr(given, "toarray") else given)
    if array.ndim >= 1 and array.size == max(array.shape):
        return array.ravel()
    if array.ndim == 2 and is_one_hot(array):
        if hasattr(given, "columns"):
            return np.array(given.columns, object)[array.argmax(axis=1)]
        return array.argmax(axis=1)
    raise UserError(f'"{name}" has shape {array.shape}. Give one value a row, or one-hot rows.')


def is_one_hot(array: Any) -> bool:
    if array.dtype.kind not in "biuf" or array.ndim != 2 or min(array.shape) < 2:
        return False
    return bool(((array == 1).sum(axis=1) == 1).all() and np.count_nonzero(array) == len(array))


def as_array(given: Any) -> Any:
    if isinstance(given, np.ma.MaskedArray):
        return np.array(given.tolist(), object)
    # NumPy would turn a list of numbers and words into text, and NaN into "nan".
    return np.array(given, object) if isinstance(given, list | tuple) else np.asarray(given)


def _from_frame(frame: Any, style: Style) -> Table:
    check_shape(*frame.shape)
    kinds = list(frame.dtypes)
    plain = np.array([isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in kinds], bool)
    table = Table([str(name) for name in frame.columns], np.zeros(frame.shape))
    table.values[:, plain] = (frame if plain.all() else frame.iloc[:, plain]).to_numpy(np.float64)
    long = np.fmax.reduce(table.values, axis=0, initial=0) >= 2**53
    for position in np.flatnonzero(~plain | long).tolist():
        _fill(table, position, frame.iloc[:, position], style)
    return table


def _fill(table: Table, column: int, cells: Any, style: Style) -> None:
    if hasattr(cells, "cat") or hasattr(cells, "categories"):
        categorical = cells.cat if hasattr(cells, "cat") else cells
        codes: Ints = np.asarray(categorical.codes, np.intp).ravel()
        set_categories(table, column, codes, list(categorical.categories))
        return
    if str(getattr(cells, "dtype", "")).startswith("period["):
        cells = getattr(cells, "dt", cells).to_timestamp()
    array = np.asarray(cells)
    if array.dtype.kind == "c":
        raise UserError(
            f'column "{table.names[column]}" holds complex numbers. '
            "Give their real and imaginary parts as columns."
        )
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind == "O" and timedelta in set(map(type, array)):
        seconds = (c.total_seconds() if isinstance(c, timedelta) else c for c in array)
        array = np.fromiter(seconds, object, len(array))
    if array.dtype.kind == "O" and all(
        issubclass(kind, _NUMBER_TYPES) and kind is not bool for kind in set(map(type, array))
    ):
        numbers = array.astype(np.float64)
        array = array if (np.abs(numbers) >= 2**53).any() else numbers
    if array.dtype.kind == "f" or (array.dtype.kind in "iu" and array.max(initial=0) < 2**53):
        table.values[:, column] = array
        return
    try:
        codes, distinct = _distinct(array)
    except TypeError:
        table.values[:, column], table.unused[column] = np.nan, NESTED
        return
    # Digits that stand among real numbers were not stored as codes.
    typed = style.typed and all(isinstance(cell, str) for cell in distinct)
    set_text(table, column, codes, distinct, replace(style, typed=typed))


def _distinct(array: Any) -> tuple[Ints, list[str | float]]:
    """Codes into the distinct cells. Floats stay floats, and all else becomes text."""
    cells: list[Any] = array.tolist() if array.dtype.kind in "OUT" else [None] * len(array)
    others = [
        row
        for row, cell in enumerate(cells)
        if not (isinstance(cell, str) or (isinstance(cell, float) and not isnan(cell)))
    ]
    for row, text in zip(others, label_text(array[others]), strict=True):
        cells[row] = text or ""
    index: dict[str | float, int] = {}
    return np.array([index.setdefault(cell, len(index)) for cell in cells], np.intp), list(index)
