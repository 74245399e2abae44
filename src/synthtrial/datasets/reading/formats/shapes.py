"""Arrays of any shape as rows: transposed matrices, stacks and cells of images, one-hot labels.

MATLAB counts classes from 1, stacks images along the last axis and flattens them by columns.
NumPy counts from 0, stacks along the first axis and flattens by rows.
"""

from math import prod
from typing import Any, Literal

import numpy as np

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import from_columns, from_matrix, is_one_hot
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape


def vector_of(value: Any, matlab: bool, is_label: bool) -> Any:
    """The variable as one value a row, or None if it cannot be that."""
    if hasattr(value, "categories"):
        return value.ravel() if value.size == max(value.shape) else None
    if hasattr(value, "toarray") and is_label and min(value.shape) <= limits.CLASSES:
        check_shape(max(value.shape), min(value.shape))
        value = value.toarray()
    if not isinstance(value, np.ndarray) or _is_images(value) or value.dtype.names:
        return None
    if value.size == 1 and value.dtype.kind == "U" and is_label:
        return np.array(list(value.item()))
    if value.size > 1 and value.size == max(value.shape):
        return value.ravel()
    if value.ndim == 2 and is_one_hot(tall := value if len(value) > value.shape[1] else value.T):
        return tall.argmax(axis=1) + matlab
    return None


def is_matrix(value: Any) -> bool:
    if isinstance(value, Table) or hasattr(value, "categories") or not value.shape:
        return False
    return _is_images(value) or bool(value.dtype.names) or prod(value.shape) > max(value.shape)


def as_rows(
    name: str, value: Any, rows: int | None, transpose: bool | None, matlab: bool, style: Style
) -> Table:
    """A variable as features. `rows` is the number of labels, if they are known."""
    if isinstance(value, Table):
        value.reading["variable"] = f"{name} (table)"
        return value
    reading = f"{name} ({size_text(value)})"
    order: Literal["F", "C"] = "F" if matlab else "C"
    if not is_matrix(value) and not hasattr(value, "toarray"):
        table = from_columns([name], [value.ravel()], style)
    elif _is_images(value):
        if len({np.shape(image) for image in value.flat}) > 1:
            raise UserError(f'the cells of "{name}" differ in size. Resize them to one size.')
        images = np.array([np.ravel(image, order) for image in value.flat])
        table, reading = from_matrix(images, style, f"{name}_"), f"{reading}, one cell to a row"
    else:
        if _rows_come_last(name, value.shape, rows, transpose, matlab):
            reading += ", rows saved as columns" if value.ndim == 2 else ", rows on the last axis"
            value = value.T if value.ndim == 2 else np.moveaxis(value, -1, 0)
        if value.ndim > 2:
            value = value.reshape(len(value), -1, order=order)
        table = from_matrix(value, style, f"{name}_")
    table.reading["variable"] = reading
    return table


def size_text(value: Any) -> str:
    return "table" if isinstance(value, Table) else " x ".join(map(str, value.shape)) or "1"


def _is_images(value: Any) -> bool:
    return bool(value.dtype == "O" and value.size and np.ndim(value.flat[0]))


def _rows_come_last(
    name: str, shape: tuple[int, ...], rows: int | None, transpose: bool | None, matlab: bool
) -> bool:
    if transpose is not None or rows is None or len(shape) < 2:
        return bool(transpose)
    if shape == (rows, rows) and matlab:
        raise UserError(
            f'"{name}" is square, so its rows may be saved as columns. '
            "Set `transpose` to true or false."
        )
    return shape[-1] == rows and (matlab or shape[0] != rows)
