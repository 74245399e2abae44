"""Recognize a copied row even after a text file, or a network's float32, has rounded it."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.row_hashes import row_hashes

_NARROW = 1e-3  # a column's range over its size, below which float32 would merge its values
_LARGEST = 1e30


def count_copies(rows: Floats, real: Floats) -> int:
    return int(np.isin(coarse_hashes(rows, real), coarse_hashes(real, real)).sum())


def coarse_hashes(rows: Floats, real: Floats) -> Ints:
    """Hashes that are equal for rows that agree to about seven digits.

    `real` rows set each column's origin and unit, so that a timestamp keeps the digits that vary.
    """
    low, high = np.fmin.reduce(real), np.fmax.reduce(real)
    size = np.maximum(-low, high)
    narrow = (low < high) & (high - low < _NARROW * size)
    extreme = (size > _LARGEST) | ((size > 0) & (size < 1 / _LARGEST))
    if narrow.any() or extreme.any():
        rows = (rows - np.where(narrow, low, 0)) / np.where(extreme, size, 1)
    with np.errstate(over="ignore"):
        return row_hashes(rows.astype(np.float32))
