"""Empty the cells that only look like data: the user's codes for "missing", and rows of totals."""

import re

import numpy as np

from synthtrial.datasets.labels import is_number
from synthtrial.datasets.reading.raw_table import Table

_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|avg|median|std?\.? ?(dev)?|sd):?", re.I)
_LAST_ROWS = 6


def empty_codes(table: Table, missing: tuple[str, ...] | None) -> None:
    if codes := [float(word) for word in missing or () if is_number(word)]:
        empty = np.isin(table.values, codes)
        empty[:, list(table.words)] = False
        table.values[empty] = np.nan


def empty_totals(table: Table) -> None:
    """A last row of a sheet or text file that starts with "Total" or "Mean", as no other does."""
    if table.first_line is None:
        return
    for row in reversed(range(len(table.values))[-_LAST_ROWS:]):
        filled = np.flatnonzero(~np.isnan(table.values[row]))[:1].tolist()
        filled += [column for column, strays in table.strays.items() if row in strays]
        if not filled:
            continue
        column = min(filled)
        cell, word = table.values[row, column], table.strays.get(column, {}).get(row)
        if column in table.words and (table.values[:, column] == cell).sum() == 1:
            word = table.words[column][int(cell)]
        if word is None or not _TOTAL.fullmatch(word):
            return
        table.values[row] = np.nan
        table.strays = {
            at: rest
            for at, strays in table.strays.items()
            if (rest := {other: text for other, text in strays.items() if other != row})
        }
        table.notes.append(f'The "{word}" in {table.row_name(row)} is a summary, and is left out.')
