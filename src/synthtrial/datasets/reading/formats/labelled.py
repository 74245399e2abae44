"""The files of Stata, SPSS and SAS, whose numbers may carry labels, through pyreadstat."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyreadstat

from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.labels import spelling
from synthtrial.datasets.reading.cells import Style, respell
from synthtrial.datasets.reading.formats.in_memory import from_matrix
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape


def read_stata(path: Path, config: DatasetConfig) -> Table:
    return _read(pyreadstat.read_dta, "Stata", path, config)


def read_spss(path: Path, config: DatasetConfig) -> Table:
    return _read(pyreadstat.read_sav, "SPSS", path, config)


def read_sas(path: Path, config: DatasetConfig) -> Table:
    return _read(pyreadstat.read_sas7bdat, "SAS", path, config)


def read_xport(path: Path, config: DatasetConfig) -> Table:
    return _read(pyreadstat.read_xport, "SAS transport", path, config)


def _read(reader: Callable[..., Any], title: str, path: Path, config: DatasetConfig) -> Table:
    about = reader(str(path), metadataonly=True, encoding=config.encoding)[1]
    check_shape(about.number_rows or 0, about.number_columns)
    frame, about = reader(str(path), encoding=config.encoding)
    table = from_matrix(frame, Style(config.decimal, config.missing))
    for column, name in enumerate(frame.columns):
        labels = about.variable_value_labels.get(name, {})
        names = {str(spelling(code)): label for code, label in labels.items()}
        names |= {str(spelling(code)): "" for code in config.missing or () if names}
        # A measurement may have labels for a few of its values, such as the ends of a scale.
        if names and set(table.texts(column)[1]) <= {*names, None}:
            respell(table, column, names)
        elif names:
            table.remarks[column] = "has labels for only some of its values, and is read without"
    table.reading["format"] = title
    return table
