"""Feather files, which are Arrow's own."""

from pathlib import Path

import pyarrow as pa

from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.arrow import from_saved
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_bytes


def read(path: Path, config: DatasetConfig) -> Table:
    with pa.memory_map(str(path)) as stream:
        file, batches, size = pa.ipc.open_file(stream), [], 0
        for place in range(file.num_record_batches):
            batches.append(file.get_batch(place))
            check_bytes(size := size + batches[-1].nbytes, stream.size())
        source = pa.Table.from_batches(batches, file.schema)
        table = from_saved(source, file.schema, Style(config.decimal, config.missing))
    table.reading["format"] = "Feather"
    return table
