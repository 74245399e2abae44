"""A column of dates or times as numbers that keep their order."""

import re
import warnings

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.datasets.labels import is_number
from synthtrial.datasets.reading.raw_table import Table

_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")


def moments(table: Table, column: int) -> list[Floats]:
    """Each row's moment, or NaN. There are two readings if 01/02/2024 may have either order."""
    if column not in table.words:
        return [table.values[:, column]]
    codes, words = table.texts(column)[0], table.words[column]
    if all(map(is_number, words)):
        return [np.array([*map(float, words), np.nan])[codes]]
    return [np.append(_parsed(words, order), np.nan)[codes] for order in _orders(words)]


def _orders(words: list[str]) -> list[bool | None]:
    """Whether the day may come first, or None if the dates leave no doubt."""
    if not any(map(_DAY_AND_MONTH.match, words[:100])):
        return [None]
    fields = [found.groups() for found in map(_DAY_AND_MONTH.match, words) if found]
    first, second = np.array(fields).astype(int).max(axis=0)
    return [True] if first > 12 else [False] if second > 12 else [False, True]


def _parsed(words: list[str], day_first: bool | None) -> Floats:
    import pandas as pd

    seconds, waiting = np.full(len(words), np.nan), pd.Index(words, dtype=object)
    # Each way is slower than the one before, and gets only the cells that are left.
    for form in ["ISO8601"] * (day_first is None) + [None, "mixed"]:
        left = np.isnan(seconds)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it warns where it reads each cell by itself
            found = pd.to_datetime(
                waiting[left], format=form, dayfirst=bool(day_first), errors="coerce", utc=True
            )
        seconds[left] = found.tz_localize(None).to_numpy("M8[us]").view("i8") / 1e6
        seconds[np.flatnonzero(left)[found.isna()]] = np.nan
    return seconds
