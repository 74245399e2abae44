"""Write generated rows as CSV or Parquet, in the columns of the file that they imitate."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from synthtrial.base.errors import UserError
from synthtrial.base.files import atomic
from synthtrial.base.wording import named
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.labels import is_number
from synthtrial.datasets.reading.cells import DATE
from synthtrial.datasets.reading.sources import read_source
from synthtrial.datasets.restoring import by_read_name, restored
from synthtrial.generators.generated import GeneratedRows

# A lone sign or a signed number is a common category, and is no formula.
_FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)

Writer = Callable[[pa.Table, Path], list[str]]


def in_source_columns(dataset: Dataset, config: DatasetConfig, made: GeneratedRows) -> pa.Table:
    """The source is read again, for what a dataset does not keep: the label's place, and types."""
    table = read_source(config)
    used = {*dataset.columns, dataset.label_name}
    order = [name for name in table.names if name in used]
    if config.is_file and table.reading.get("format") == "Parquet":
        fields = dict(zip(table.names, pq.read_schema(config.source), strict=True))
        schema = pa.schema([fields[name] for name in order])
        source = pq.ParquetFile(config.source).read(schema.names).replace_schema_metadata()
        like = by_read_name(source.to_pandas(integer_object_nulls=True))
        columns = restored(dataset, made.values, made.labels, like)
        cells = [_typed(columns[name], fields[name].type) for name in order]
        return pa.table(cells, schema.names)
    dates = [column for column in table.words if table.unused.get(column) == DATE]
    like = {table.names[column]: pd.Series(table.words[column]) for column in dates}
    columns = restored(dataset, made.values, made.labels, like)
    return pa.table([pa.array(columns[name]) for name in order], order)


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in _WRITERS:
        raise UserError(f"{path}: the output's name must end in {' or '.join(_WRITERS)}.")
    return _WRITERS[path.suffix.lower()]


def write_final(path: Path, table: pa.Table) -> list[str]:
    """Returns sentences about any cell that could not be written as it is."""
    try:
        with atomic(path) as partial:
            return writer_for(path)(table, partial)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}.") from error


def _typed(cells: pd.Series, kind: pa.DataType) -> pa.Array:
    """As the source's type, unless `relabel` gave it cells that this type cannot hold."""
    array = pa.array(cells)
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return array.cast(kind)
    return array


def _write_parquet(table: pa.Table, path: Path) -> list[str]:
    pq.write_table(table, path)
    return []


def _write_csv(table: pa.Table, path: Path) -> list[str]:
    frame = table.to_pandas(integer_object_nulls=True)
    changed = [name for name in frame.columns if _guarded(name) != name]
    for place, (name, cells) in enumerate(frame.items()):
        distinct = cells.dropna().unique() if cells.dtype.kind == "O" else ()
        if any(_guarded(cell) != cell for cell in distinct):
            frame.isetitem(place, cells.astype(object).map(_guarded))
            changed.append(name)
    frame.rename(columns=_guarded).to_csv(path, index=False, encoding="utf-8")
    note = (
        f"In {named('column', dict.fromkeys(changed))}, text that a spreadsheet would run as a "
        "formula has a ' before it. Parquet keeps such text as it is."
    )
    return [note] if changed else []


def _guarded(cell: Any) -> Any:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not is_number(cell)
    return f"'{cell}" if risky else cell


_WRITERS: dict[str, Writer] = {".csv": _write_csv, ".parquet": _write_parquet}
