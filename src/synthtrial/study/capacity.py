"""Refuse work that cannot fit the memory or the disk, before any of it is done."""

import shutil
from pathlib import Path

import numpy as np

from synthtrial.base.errors import NoRoomError
from synthtrial.base.machine import memory_bytes
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.encoding import encoded_width
from synthtrial.datasets.training_rows import counts_to_generate


def generated_bytes(dataset: Dataset, per_class: str, compact: bool, share: float) -> int:
    """About the size of one trial's stored draws, when `share` of the rows train."""
    if compact and not dataset.categories and not dataset.gaps:
        return 0
    return int(8 * _counts(share * dataset.class_sizes, per_class).sum() * len(dataset.columns))


def check_memory(dataset: Dataset, per_class: str, in_span: bool) -> None:
    """Refuse if the least that one trial must hold is more than the machine has.

    `in_span` allows for draws that are never expanded to all columns.
    """
    sizes = dataset.class_sizes
    columns = encoded_width(dataset)
    cell = 8 * min(columns, sizes.max()) if in_span and not dataset.categories else 16 * columns
    needed = (
        dataset.values.nbytes + 4 * sizes.sum() * columns + cell * _counts(sizes, per_class).sum()
    )
    if needed > (memory := memory_bytes()):
        raise NoRoomError(
            f"one trial needs at least {_size(needed)} of memory, and this machine has "
            f"{_size(memory)}. Lower `per_class`, or `drop` columns."
        )


def check_disk(folder: Path, needed: int) -> None:
    """Refuse if `needed` bytes fit neither the free space nor what `folder` holds already."""
    free = shutil.disk_usage(folder).free
    if needed > free and needed > free + sum(f.stat().st_size for f in folder.rglob("[!.]*.npz")):
        raise NoRoomError(
            f"its generated rows need about {_size(needed)} of disk, and {_size(free)} is free. "
            "Lower `trials` or `per_class`, or set `keep_generated: false`."
        )


def _counts(sizes: np.ndarray, per_class: str) -> np.ndarray:
    return counts_to_generate(sizes, per_class).astype(float)


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e8 else f"{count / 1e6:,.1f} MB"
