"""Keep resampling small: each distinct attempt once, and resamples in batches."""

from collections.abc import Iterator

import numpy as np

from synthtrial.base.arrays import Ints

_BATCH_CELLS = 2**22


def distinct_rows(matrix: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The distinct rows in order of appearance, and each row's position among them."""
    seen: dict[bytes, int] = {}
    positions = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in matrix])
    return matrix[np.unique(positions, return_index=True)[1]], positions


def batch_sizes(resamples: int, width: int) -> Iterator[int]:
    """Split the resamples, of `width` cells apiece, into batches of bounded memory."""
    size = max(1, _BATCH_CELLS // width)
    return (min(size, resamples - start) for start in range(0, resamples, size))
