"""Make every class count the same, and make real rows count as often as mixed ones."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints


def even_weights(sizes: Ints) -> Floats:
    """Each class's weight for a row, as scikit-learn's `class_weight="balanced"` gives it."""
    return sizes.sum() / np.count_nonzero(sizes) / np.maximum(sizes, 1)


def repeats_to(labels: Ints, totals: Ints, rng: np.random.Generator) -> Ints:
    """How often to take each row so that its class has its total, as evenly as can be."""
    repeats = np.zeros(len(labels), dtype=int)
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        each, spare = divmod(int(totals[label]), len(members))
        repeats[members] = each
        repeats[rng.permutation(members)[:spare]] += 1
    return repeats
