"""A block's splits and its predictions, as Parquet. They stream, so memory stays flat."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count, groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from synthtrial.base.arrays import Ints
from synthtrial.datasets.splits import Split
from synthtrial.inference.predictions import Predictions
from synthtrial.results.table_files import open_table, table_writer

_INDICES = pa.list_(pa.int32())
_SPLITS = pa.schema({"trial": pa.int32(), "train": _INDICES, "holdout": _INDICES})
_PREDICTIONS = pa.schema(
    {
        "trial": pa.int32(),
        "arm": pa.string(),
        "n_train": pa.int32(),
        "rows": _INDICES,
        "labels": _INDICES,
        "predicted": _INDICES,
        "scores": pa.list_(pa.float32()),
    }
)
_CELLS_IN_A_GROUP = 1 << 20


def write_splits(path: str | Path, splits: Iterable[Split], provenance: Mapping[str, Any]) -> None:
    _write(path, _SPLITS, (vars(split) for split in splits), provenance)


def read_splits(path: str | Path) -> Iterator[Split]:
    return (Split(**record) for record in _read(path))


def write_predictions(
    path: str | Path,
    trials: Iterable[Mapping[str, Predictions]],
    labels: Ints,
    provenance: Mapping[str, Any],
) -> None:
    records = (
        vars(made) | {"arm": arm, "labels": labels[made.rows], "scores": made.scores.ravel()}
        for arms in trials
        for arm, made in arms.items()
    )
    _write(path, _PREDICTIONS, records, provenance)


def read_arms(paths: Iterable[str | Path]) -> Iterator[dict[str, Predictions]]:
    """Each trial's arms, from blocks in the order of their trials."""
    for _, records in groupby(chain.from_iterable(map(_read, paths)), itemgetter("trial")):
        yield {record["arm"]: _predictions(record) for record in records}


def _predictions(record: dict[str, Any]) -> Predictions:
    rows, scores = record["rows"], record["scores"].reshape(len(record["rows"]), -1)
    return Predictions(record["trial"], record["n_train"], rows, record["predicted"], scores)


def _write(
    path: str | Path,
    schema: pa.Schema,
    records: Iterable[dict[str, Any]],
    provenance: Mapping[str, Any],
) -> None:
    with table_writer(path, schema, provenance, use_dictionary=False) as writer:
        for group in _groups(records):
            columns = [_column([record[f.name] for record in group], f.type) for f in schema]
            writer.write_table(pa.table(columns, schema=schema))


def _groups(records: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group, cells = [], 0
    for record in records:
        group.append(record)
        cells += sum(getattr(value, "size", 1) for value in record.values())
        if cells >= _CELLS_IN_A_GROUP:
            yield group
            group, cells = [], 0
    if group:
        yield group


def _column(cells: list[Any], kind: pa.DataType) -> pa.Array:
    if not pa.types.is_list(kind):
        return pa.array(cells, kind)
    offsets = np.cumsum([0, *map(len, cells)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(np.concatenate(cells), kind.value_type))


def _read(path: str | Path) -> Iterator[dict[str, Any]]:
    """No file stays open between records, since a sweep reads a thousand of them side by side."""
    for group in count():
        with open_table(path) as file:
            if group == (groups := file.num_row_groups):
                return
            table = file.read_row_group(group, use_threads=False)
        names = table.column_names
        columns = (_cells(column.combine_chunks()) for column in table.columns)
        for cells in zip(*columns, strict=True):
            yield dict(zip(names, cells, strict=True))
        if group + 1 == groups:
            return


def _cells(column: pa.Array) -> list[Any]:
    if not isinstance(column, pa.ListArray):
        return column.to_pylist()
    values = column.values.to_numpy()
    return [values[start:stop] for start, stop in pairwise(column.offsets.to_pylist())]
