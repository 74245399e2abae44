"""Find rows that copy other rows, by a 64-bit hash of their cells."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints

_CELLS_AT_ONCE = 1 << 16
_SCREEN = 100


def row_hashes(rows: Floats) -> Ints:
    """Equal rows get equal hashes. Empty cells equal each other, as do 0.0 and -0.0."""
    odd = np.random.default_rng(0).integers(2**64, size=rows.shape[1], dtype=np.uint64) | 1
    hashes = np.empty(len(rows), np.uint64)
    step = max(1, _CELLS_AT_ONCE // rows.shape[1])
    for start in range(0, len(rows), step):
        cells = np.add(rows[start : start + step], 0.0, dtype=np.float64)
        cells[np.isnan(cells)] = np.nan
        bits = cells.view(np.uint64)
        for _ in range(2):
            bits ^= bits >> 32
            bits *= odd
        hashes[start : start + step] = (bits ^ (bits >> 29)).sum(axis=1)
    return hashes


def row_kinds(rows: Floats) -> Ints:
    """Like `row_hashes`, but only rows that tie on a few of the columns are hashed in full."""
    if rows.shape[1] <= _SCREEN:
        return row_hashes(rows)
    hashes = row_hashes(rows[:, np.linspace(0, rows.shape[1] - 1, _SCREEN).astype(int)])
    _, kinds, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    tied = sizes[kinds] > 1
    hashes[tied] = ~row_hashes(rows[tied])  # inverted, or a sparse row could match a screened one
    return hashes
