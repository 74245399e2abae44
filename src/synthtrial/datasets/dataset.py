"""The checked table that every later stage reads."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Dataset:
    """Features and labels, with nothing filled, encoded or scaled.

    `values` is a C-ordered float64 matrix, finite but for NaN in empty cells. A column listed in
    `categories` (by position) holds indices into its tuple of names. `labels` holds indices into
    `classes`, which is sorted (by value, if the labels are numbers). `groups` counts from 0.
    """

    name: str
    values: Floats
    columns: tuple[str, ...]
    labels: Ints
    classes: tuple[str, ...]
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    groups: Ints | None = None
    label_name: str = "label"
    left_out: dict[str, str] = field(default_factory=dict)  # column name to reason
    reading: dict[str, str] = field(default_factory=dict)  # how the source was read, by topic
    notes: tuple[str, ...] = ()  # whole sentences that the user should see

    @cached_property
    def gaps(self) -> list[int]:
        """The columns that have an empty cell."""
        return np.flatnonzero(np.isnan(self.values.sum(axis=0))).tolist()

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))
