"""Result files: written whole or not at all, and stamped with their format and provenance."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from synthtrial.base.errors import UserError
from synthtrial.base.files import FORMAT_VERSION, atomic, reading

_STAMP = b"synthtrial"
_FORMULA_START = r"^(?=[=+\-@\t\r])"


@contextmanager
def table_writer(
    path: str | Path, schema: pa.Schema, provenance: Mapping[str, Any], **options: Any
) -> Iterator[pq.ParquetWriter]:
    stamp = json.dumps({"format_version": FORMAT_VERSION, **provenance}, sort_keys=True)
    stamped = schema.with_metadata({_STAMP: stamp})
    with (
        atomic(path) as partial,
        pq.ParquetWriter(partial, stamped, write_page_checksum=True, **options) as writer,
    ):
        yield writer


def write_table(path: str | Path, frame: pd.DataFrame, provenance: Mapping[str, Any]) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    with table_writer(path, table.schema, provenance) as writer:
        writer.write_table(table)


@contextmanager
def open_table(path: str | Path) -> Iterator[pq.ParquetFile]:
    with reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        if _stamp(file)["format_version"] > FORMAT_VERSION:
            raise UserError(f"{path} was written by a newer synthtrial. Upgrade to read it.")
        yield file


def read_table(*paths: str | Path) -> pd.DataFrame:
    """The rows of one table, or of several with the same columns."""
    tables = []
    for path in paths:
        with open_table(path) as file:
            tables.append(file.read(use_threads=False))
    return pa.concat_tables(tables, promote_options="permissive").to_pandas(use_threads=False)


def read_provenance(path: str | Path) -> dict[str, Any]:
    """The format version, config, data hashes and library versions stored in a table."""
    with open_table(path) as file:
        return _stamp(file)


def write_csv(path: str | Path, frame: pd.DataFrame) -> None:
    """Write a CSV whose text a spreadsheet will not run as a formula."""
    text = frame.loc[:, [dtype.kind == "O" for dtype in frame.dtypes]].astype("string")
    guarded = frame.assign(**text.replace(_FORMULA_START, "'", regex=True))
    with atomic(path) as partial:
        guarded.to_csv(partial, index=False, encoding="utf-8")


def _stamp(file: pq.ParquetFile) -> dict[str, Any]:
    return json.loads(file.metadata.metadata[_STAMP])
