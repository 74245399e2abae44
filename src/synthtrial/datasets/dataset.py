"""The checked table that every later stage reads."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Dataset:
    """Features and labels, with nothing filled, encoded or scaled.

    `values` is a C-ordered float64 matrix, finite but for NaN in empty cells. A column listed in
    `categories` (by position) holds indices into its tuple of names. `labels` holds indices into
    `classes`, which is sorted (by value, if the labels are numbers).

    `groups` numbers the units from 0, whether they were given or found. Under a split by time they
    are blocks of time. `fixed_holdout` holds the ascending positions of the rows that every trial
    holds out: the latest rows, or those of a holdout file, which follow the training table's.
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
    fixed_holdout: Ints | None = None
    split_by: Literal["rows", "groups", "time", "file"] = "rows"
    units_note: str = ""  # one sentence on what was found about the units, and what was done
    giveaway: str | None = None  # a feature that alone gives the label

    def __post_init__(self) -> None:
        if self.groups is not None and self.split_by == "rows":
            object.__setattr__(self, "split_by", "groups")

    @cached_property
    def gaps(self) -> list[int]:
        """The columns that have an empty cell."""
        return np.flatnonzero(np.isnan(self.values.sum(axis=0))).tolist()

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))
