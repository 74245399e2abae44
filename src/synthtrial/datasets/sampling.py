"""Random samples of positions, in ascending order, and a dataset cut down to one."""

from dataclasses import replace

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.datasets.dataset import Dataset


def sample(items: Ints, most: int, rng: np.random.Generator) -> Ints:
    return items if len(items) <= most else np.sort(rng.choice(items, most, replace=False))


def sample_classes(labels: Ints, quota: int, rng: np.random.Generator) -> Ints:
    classes = range(labels.max(initial=0) + 1)
    return np.concatenate([sample(np.flatnonzero(labels == c), quota, rng) for c in classes])


def narrowed(dataset: Dataset, columns: Ints) -> Dataset:
    """The dataset with only these columns."""
    if len(columns) == len(dataset.columns):
        return dataset
    kept, categories = columns.tolist(), dataset.categories
    return replace(
        dataset,
        values=dataset.values.take(columns, axis=1),
        columns=tuple(dataset.columns[old] for old in kept),
        categories={new: categories[old] for new, old in enumerate(kept) if old in categories},
    )
