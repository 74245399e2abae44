"""The real rows that one trial may learn from: all that a generator or a classifier's fit sees."""

from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.config.automatic import AUTO_PER_CLASS
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.encoding import Encoding


class TrainingRows:
    def __init__(self, dataset: Dataset, positions: Ints) -> None:
        self.dataset = dataset
        self.positions = positions
        self.labels = dataset.labels[positions]
        self.class_sizes = np.bincount(self.labels, minlength=len(dataset.classes))
        self.encoding = Encoding.fit(dataset.values, positions, dataset.categories, dataset.gaps)

    @cached_property
    def values(self) -> Floats:
        """The coded training rows, with NaN in their empty cells."""
        return self.dataset.values[self.positions]

    def encoded(self, positions: Ints) -> Floats:
        """Any of the dataset's rows, filled and expanded as the training rows decide."""
        return self.encoding.expand(self.dataset.values.take(positions, axis=0))

    def of_class(self, label: int) -> Floats:
        return self.encoded(self.positions[self.labels == label])


def counts_to_generate(class_sizes: Ints, per_class: str) -> Ints:
    """`per_class` is a word, a number, or a finished table's counts, as in "120+80"."""
    if per_class == "auto":
        total = max(class_sizes.sum(), AUTO_PER_CLASS * len(class_sizes))
        return np.rint(class_sizes * (total / class_sizes.sum())).astype(int)
    if per_class == "real":
        return class_sizes
    if per_class == "balance":
        return class_sizes.max() - class_sizes
    return np.broadcast_to(np.array(per_class.split("+"), int), len(class_sizes)).copy()
