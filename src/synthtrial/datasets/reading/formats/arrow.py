"""An Arrow table as a Table: the common end of Parquet, text files and DataFrames."""

import json
from collections.abc import Collection

import numpy as np
import pyarrow as pa

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.reading.cells import NESTED, Style, set_categories, set_text
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape

_BATCH_CELLS = 1 << 17  # turning columns into rows is fastest within the processor's cache
_LONG = 10_000
_PLAIN_TYPES = {
    pa.type_for_alias(name).id
    for name in ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]
}


def from_arrow(source: pa.Table, style: Style, declared: Collection[str] = ()) -> Table:
    """`declared` names the columns that the source itself calls categorical."""
    check_shape(*source.shape)
    names, types = source.column_names, source.schema.types
    special = [
        column
        for column, kind in enumerate(types)
        if kind.id not in _PLAIN_TYPES or names[column] in declared
    ]
    table = Table(names, _numbers(source, special))
    for column in special + _too_long(table.values, types):
        _fill(table, column, source.column(column), style, names[column] in declared)
    return table


def from_saved(source: pa.Table, schema: pa.Schema, style: Style) -> Table:
    """With what the file's `schema` says of categories, and of pandas' periods and index."""
    pandas = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
    names, types = schema.names, schema.types
    declared = {n for n, kind in zip(names, types, strict=True) if pa.types.is_dictionary(kind)}
    for column in pandas.get("columns", ()):
        name, kind = column["field_name"], str(column["numpy_type"])
        if column["pandas_type"] == "categorical":
            declared.add(name)
        elif kind.startswith("period[") and name in names:
            source = source.set_column(names.index(name), name, _period_starts(source[name], kind))
    table = from_arrow(source, style, declared)
    for index in pandas.get("index_columns", ()):
        if isinstance(index, str) and index in names:
            table.unused.setdefault(names.index(index), "a row index")
    return table


def _period_starts(cells: pa.ChunkedArray, kind: str) -> pa.Array:
    import pandas as pd

    ordinals = cells.cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
    return pa.array(pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(kind)).to_timestamp())


def _numbers(source: pa.Table, special: list[int]) -> Floats:
    """The numeric columns as rows, with zeros in place of the special ones."""
    values = np.zeros(source.shape)
    plain = np.setdiff1d(np.arange(source.num_columns), special)
    if not plain.size:
        return values
    runs = np.split(np.arange(plain.size), np.flatnonzero(np.diff(plain) > 1) + 1)
    numeric = source.select(plain.tolist()) if special else source
    start = 0
    for batch in numeric.to_batches(max(1024, _BATCH_CELLS // plain.size)):
        if not batch.num_rows:
            continue
        block = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        rows = values[start : start + batch.num_rows]
        for run in runs:
            rows[:, plain[run[0]] : plain[run[-1]] + 1] = block[:, run[0] : run[-1] + 1]
        start += batch.num_rows
    return values


def _too_long(values: Floats, types: list[pa.DataType]) -> list[int]:
    """Integer columns that a float would round, such as long identifiers."""
    wide_ids = (pa.int64().id, pa.uint64().id)
    wide = [column for column, kind in enumerate(types) if kind.id in wide_ids]
    if not wide or not values.size:
        return []
    largest = np.fmax.reduce(values, axis=0)
    return [column for column in wide if largest[column] >= 2**53]


def _fill(table: Table, column: int, cells: pa.ChunkedArray, style: Style, declared: bool) -> None:
    kind = cells.type
    if pa.types.is_null(kind) or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        table.values[:, column] = np.nan
        if not pa.types.is_null(kind):
            table.unused[column] = NESTED
    elif pa.types.is_decimal(kind) or pa.types.is_float16(kind):
        table.values[:, column] = cells.cast(pa.float64()).to_numpy()
    elif pa.types.is_duration(kind):
        table.values[:, column] = cells.to_numpy() / np.timedelta64(1, "s")
    elif declared or pa.types.is_boolean(kind):
        set_categories(table, column, *_distinct(cells))
    elif (numbers := _padded_numbers(cells, style)) is not None:
        table.values[:, column] = numbers
    else:
        set_text(table, column, *_distinct(cells), style)


def _padded_numbers(cells: pa.ChunkedArray, style: Style) -> Floats | None:
    """A shortcut for a long column of fractions that is text only for its blanks or dashes."""
    comma = (style.decimal or style.usual_decimal) == ","
    if len(cells) < _LONG or style.typed or comma or not pa.types.is_string(cells.type):
        return None
    import pyarrow.compute as pc

    texts = pc.utf8_trim_whitespace(cells)
    empty = pc.is_in(texts, pa.array(style.empty_words | style.empty_numbers))
    try:
        numbers = pc.if_else(empty, None, texts).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return numbers if (numbers[np.isfinite(numbers)] % 1).any() else None


def _distinct(cells: pa.ChunkedArray) -> tuple[Ints, list[str]]:
    if not pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_encode()
    merged = cells.combine_chunks()
    texts = [
        value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
        for value in merged.dictionary.to_pylist()
    ]
    indices = pa.record_batch([merged.indices.cast(pa.int32())], names=["code"])
    if not len(merged):
        return np.zeros(0, np.intp), texts
    codes = indices.to_tensor(null_to_nan=True).to_numpy()[:, 0]
    return np.nan_to_num(codes, nan=-1).astype(np.intp), texts
