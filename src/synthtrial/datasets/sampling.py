"""Random samples of positions, in ascending order."""

import numpy as np

from synthtrial.base.arrays import Ints


def sample(items: Ints, most: int, rng: np.random.Generator) -> Ints:
    return items if len(items) <= most else np.sort(rng.choice(items, most, replace=False))


def sample_classes(labels: Ints, quota: int, rng: np.random.Generator) -> Ints:
    classes = range(labels.max(initial=0) + 1)
    return np.concatenate([sample(np.flatnonzero(labels == c), quota, rng) for c in classes])
