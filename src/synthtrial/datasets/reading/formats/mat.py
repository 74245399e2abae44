"""MATLAB's .mat files of any version, through mat-io."""

import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import from_columns
from synthtrial.datasets.reading.formats.variables import from_variables
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_bytes

_COMPRESSED = 15  # the type of a zlib element in a level 5 file


def read(path: Path, config: DatasetConfig) -> Table:
    from matio import load_from_mat

    check_bytes(_unpacked_size(path), path.stat().st_size)
    with warnings.catch_warnings():
        # It warns of each object that it leaves opaque, such as the older tables handled below.
        warnings.simplefilter("ignore")
        content = load_from_mat(str(path))
    style = Style(config.decimal, config.missing)
    variables = dict(
        pair
        for name, value in content.items()
        if not name.startswith("__")
        for pair in _variables(name, value, style)
    )
    table = from_variables(variables, config, matlab=True)
    table.reading = {"format": "MATLAB"} | table.reading
    return table


def _variables(name: str, value: Any, style: Style) -> Iterator[tuple[str, Any]]:
    """A variable as a Table or an array. A struct gives its fields, as NAME.FIELD."""
    if hasattr(value, "columns"):
        series = [
            (str(title), cells.array if hasattr(cells, "cat") else cells.to_numpy())
            for title, cells in value.items()
        ]
        yield name, _table(series, style)
    elif getattr(value, "classname", None) == "table":
        titles, columns = (value.properties[key].ravel() for key in ("varnames", "data"))
        yield name, _table(list(zip(map(_scalar, titles), columns, strict=True)), style)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        for field in value.dtype.names:
            cells = value[field]
            yield from _variables(
                f"{name}.{field}", cells.item() if cells.size == 1 else cells, style
            )
    elif hasattr(value, "shape"):
        yield name, _unwrapped(value)


def _table(variables: list[tuple[str, Any]], style: Style) -> Table:
    names, columns = [], []
    for name, given in variables:
        cells = _unwrapped(given)
        if hasattr(cells, "categories") or cells.ndim == 1:
            names.append(name)
            columns.append(cells.ravel() if hasattr(cells, "categories") else cells)
            continue
        wide = cells.reshape(len(cells), -1).T
        names += [f"{name}_{at}" for at in range(1, len(wide) + 1)] if wide[1:].size else [name]
        columns += list(wide)
    table = from_columns(names, columns, style)
    table.label = len(names) - 1
    return table


def _unwrapped(value: Any) -> Any:
    """A cell array of single values as an array of them. A cell of images stays as it is."""
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "T":
        return value.astype(object)
    if value.dtype.kind != "O" or any(map(_is_several, value.flat)):
        return value
    return np.array([_scalar(cell) for cell in value.flat], object).reshape(value.shape)


def _is_several(cell: Any) -> bool:
    return np.size(cell) > 1 or bool(getattr(getattr(cell, "dtype", None), "names", None))


def _scalar(cell: Any) -> Any:
    while isinstance(cell, np.ndarray):
        cell = cell.item() if cell.size else None
    return cell


def _unpacked_size(path: Path) -> int:
    """The bytes that the variables state for themselves, read without unpacking them."""
    with path.open("rb") as stream:
        header = stream.read(128)
        order = {b"IM": "<", b"MI": ">"}.get(header[126:])
        if order is None or not header.startswith(b"MATLAB"):
            return 0
        if header.startswith(b"MATLAB 7.3") or struct.unpack(order + "H", header[124:126])[0] > 256:
            return _hdf5_size(path)
        total = 0
        while len(tag := stream.read(8)) == 8:
            kind, size = struct.unpack(order + "II", tag)
            end = stream.tell() + size
            if kind == _COMPRESSED:
                inner = zlib.decompressobj().decompress(stream.read(min(size, 4096)), 8)
                size = struct.unpack(order + "II", inner)[1]
            total += size
            stream.seek(end)
    return total


def _hdf5_size(path: Path) -> int:
    import h5py

    sizes: list[int] = []
    with h5py.File(path, "r") as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    return sum(sizes)
