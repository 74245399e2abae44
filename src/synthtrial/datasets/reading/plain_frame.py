"""A Table as a DataFrame, for the commands that read scores and predictions."""

import numpy as np
import pandas as pd

from synthtrial.base.errors import UserError
from synthtrial.datasets.reading.raw_table import Table


def as_frame(table: Table) -> pd.DataFrame:
    """Columns are int64, float64 or text. `attrs` holds the table's `reading` and `notes`."""
    for column, doubt in table.doubts.items():
        raise UserError(f'column "{table.names[column]}" {doubt}.')
    empty = np.isnan(table.values)
    for column, strays in table.strays.items():
        empty[list(strays), column] = False
    rows = ~empty.all(axis=1)
    values, text = table.values[rows], [*table.words, *table.strays]
    whole = ((values == np.round(values)) & (abs(values) < 2**53)).all(axis=0)
    whole[text] = False
    blocks = [
        pd.DataFrame(values[:, chosen].astype(kind), columns=np.flatnonzero(chosen))
        for chosen, kind in [(whole, np.int64), (~whole, np.float64)]
    ]
    frame = pd.concat(blocks, axis=1).sort_index(axis=1)
    for column in text:
        codes, texts = table.texts(column)
        frame[column] = np.array([*texts, None], object)[codes[rows]]
    frame.columns = table.names
    unnamed = np.array([name == f"column {at}" for at, name in enumerate(table.names, 1)])
    frame = frame.loc[:, ~(unnamed & empty.all(axis=0))]
    frame.attrs = {"reading": table.reading, "notes": table.notes}
    return frame
