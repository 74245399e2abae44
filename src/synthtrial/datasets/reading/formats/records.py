"""JSON and JSON Lines, through pandas."""

import io

import pandas as pd

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import from_matrix
from synthtrial.datasets.reading.formats.text import Text
from synthtrial.datasets.reading.raw_table import Table


def read(text: Text, config: DatasetConfig, lines: bool = False) -> Table:
    try:
        frame = pd.read_json(
            io.StringIO(text.decoded()),
            lines=lines,
            dtype=False,
            convert_axes=False,
            convert_dates=False,
            precise_float=True,
        )
    except ValueError as error:
        raise UserError(
            f"is no table in JSON ({str(error)[:100]}). Save a list with an object for each row, "
            "and no comment, code fence or other text around it."
        ) from None
    # As in a CSV file, a number in quotes is a number.
    table = from_matrix(frame, Style(config.decimal, config.missing, typed=False))
    if len(table.names) == 1 and table.unused:
        raise UserError(f'holds its rows inside "{table.names[0]}". Save that list by itself.')
    table.reading["format"] = "JSON Lines" if lines else "JSON"
    return table


def read_lines(text: Text, config: DatasetConfig) -> Table:
    return read(text, config, lines=True)
