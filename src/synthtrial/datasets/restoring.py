"""Coded rows as a table like the one that they were read from."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.labels import TRUTH_AS_NUMBER, is_number, spelling
from synthtrial.datasets.reading.raw_table import Table

_EXACT = 2**53  # from here on, a float skips whole numbers
_EXACT_DIGITS = 15


def within_observed(rows: Floats, real: Floats) -> Floats:
    """Each column inside the range of the real one, and whole where all of that one is."""
    whole = ~(real % 1 > 0).any(axis=0)
    return np.where(whole, rows.round(), rows).clip(np.fmin.reduce(real), np.fmax.reduce(real)) + 0


def by_read_name(source: pd.DataFrame) -> dict[str, pd.Series]:
    """A table's columns, under the tidied and distinct names that a dataset gives them."""
    names = Table([str(name) for name in source.columns], np.empty((0, source.shape[1]))).names
    return {name: cells for name, (_, cells) in zip(names, source.items(), strict=True)}


def restored(
    dataset: Dataset, rows: Floats, labels: Ints, like: Mapping[str, pd.Series]
) -> dict[str, pd.Series]:
    """The features, and then the label. A column that is in `like` gets that one's type."""
    whole: Bools = ~np.any((dataset.values % 1 > 0) | (abs(dataset.values) >= _EXACT), axis=0)
    columns = {}
    for place, name in enumerate(dataset.columns):
        if place in dataset.categories:
            codes = np.nan_to_num(rows[:, place], nan=-1).astype(int)
            columns[name] = _categories(codes, dataset.categories[place], like.get(name))
        else:
            columns[name] = _numbers(pd.Series(rows[:, place]), whole[place], like.get(name))
    label = dataset.label_name
    return columns | {label: _categories(labels, dataset.classes, like.get(label))}


def _categories(codes: Ints, names: Sequence[str], like: pd.Series | None) -> pd.Series:
    """Each category as the source first has it. One that `relabel` named may not be there."""
    own = pd.Series(names)
    if set(names) <= TRUTH_AS_NUMBER.keys():
        own = (own == "True").convert_dtypes()
    elif all(is_number(name) and len(name) <= _EXACT_DIGITS for name in names):
        own = pd.to_numeric(own).convert_dtypes()
    if like is not None:
        distinct = like.dropna().drop_duplicates()
        places = {spelling(cell): at for at, cell in reversed(list(enumerate(distinct.array)))}
        if places.keys() >= set(names):
            own = distinct.iloc[[places[name] for name in names]]
    return own.reset_index(drop=True).reindex(codes).reset_index(drop=True)


def _numbers(cells: pd.Series, whole: bool, like: pd.Series | None) -> pd.Series:
    if like is not None and like.dtype.kind in "iufb":
        return cells.astype(like.dtype)
    if like is not None and like.dtype.kind == "m":
        return pd.to_timedelta(cells, unit="s").astype(like.dtype)
    if like is not None and _holds_dates(like):
        moments = pd.to_datetime(cells, unit="D").dt.round("ms")
        if like.dtype.kind != "M":
            return moments.dt.date if whole else moments.dt.round("s")
        zone = like.dt.tz
        return moments.dt.tz_localize("UTC").dt.tz_convert(zone).dt.as_unit(like.dt.unit)
    return cells.astype("Int64" if cells.hasnans else "int64") if whole else cells


def _holds_dates(cells: pd.Series) -> bool:
    """A date that is kept as a feature is read as days since 1970."""
    if infer_dtype(cells) in ("datetime64", "datetime", "date"):
        return True
    first = str(cells.dropna().iloc[0])
    return not is_number(first) and pd.notna(
        pd.to_datetime(first, format="ISO8601", errors="coerce")
    )
