"""Between users' tables and coded rows: float matrices that hold categories as indices."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats


def to_frame(
    rows: Floats, columns: Sequence[Any], categories: Mapping[int, Sequence[Any]]
) -> pd.DataFrame:
    """Coded rows as a table whose categorical columns know only the categories in it."""
    frame = pd.DataFrame(rows, columns=list(columns))
    for column, names in categories.items():
        codes = np.nan_to_num(rows[:, column], nan=-1).astype(int)
        cells = pd.Categorical.from_codes(codes, list(names))
        frame.isetitem(column, cells.remove_unused_categories())
    return frame


def to_coded(table: Any) -> tuple[Floats, dict[int, list[Any]]]:
    """A table or array as coded rows, and the categories of each column that is not numeric."""
    if not isinstance(table, pd.DataFrame):
        return np.asarray(table, dtype=float), {}
    categories = {}
    coded = table.copy(deep=False)
    for column, dtype in enumerate(table.dtypes):
        if dtype.kind not in "fiu":
            cells = pd.Categorical(table.iloc[:, column])
            categories[column] = list(cells.categories)
            coded.isetitem(column, np.where(cells.codes < 0, np.nan, cells.codes))
    return coded.to_numpy(dtype=float, na_value=np.nan), categories
