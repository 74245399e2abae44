"""NumPy's .npz archives. Arrays of objects are pickles, and are never opened."""

from pathlib import Path

import numpy as np

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.formats.variables import from_variables
from synthtrial.datasets.reading.packing import zip_format
from synthtrial.datasets.reading.raw_table import Table


def read(path: Path, config: DatasetConfig) -> Table:
    zip_format(path)
    variables, pickled = {}, []
    with np.load(path, allow_pickle=False) as archive:
        if {"indptr", "indices", "format"} <= set(archive):
            raise UserError("holds a sparse matrix and no labels. Save both in libsvm's format.")
        for name in archive:
            try:
                variables[name] = archive[name]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                pickled.append(name)
    # Without it, another variable could be taken for the label.
    if pickled and not {config.label, *(config.features or [None])} <= set(variables):
        raise UserError(
            f'"{pickled[0]}" is a pickle, which can run code and is never opened. Save it with '
            ".astype(str) or .astype(float), or set `features` and `label` to other variables."
        )
    table = from_variables(variables, config, matlab=False)
    table.reading = {"format": "NumPy archive"} | table.reading
    return table
