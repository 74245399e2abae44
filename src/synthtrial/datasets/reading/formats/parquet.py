"""Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import NESTED, Style
from synthtrial.datasets.reading.formats.arrow import from_saved
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_bytes, check_shape


def read(path: Path, config: DatasetConfig) -> Table:
    with pa.memory_map(str(path)) as stream:
        file = pq.ParquetFile(stream)
        metadata, schema = file.metadata, file.schema_arrow
        check_shape(metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), stream.size())
        names, types = schema.names, schema.types
        # A list in a cell can be of any length, so it is never read.
        nested = [column for column, kind in enumerate(types) if kind.num_fields]
        flat = [name for name, kind in zip(names, types, strict=True) if not kind.num_fields]
        # As a dictionary, a text that repeats is held once.
        text_ids = {pa.string().id, pa.large_string().id, pa.binary().id, pa.large_binary().id}
        text = [name for name, kind in zip(names, types, strict=True) if kind.id in text_ids]
        if text:
            file = pq.ParquetFile(stream, metadata=metadata, read_dictionary=text)
        source = file.read(flat if nested else None, use_threads=len(names) < metadata.num_rows)
    for column in nested:
        source = source.add_column(column, names[column], pa.nulls(metadata.num_rows))
    table = from_saved(source, schema, Style(config.decimal, config.missing))
    table.unused |= dict.fromkeys(nested, NESTED)
    table.reading["format"] = "Parquet"
    return table
