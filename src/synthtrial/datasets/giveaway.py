"""Find a feature that alone gives the label, so that no score says anything about the others."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.sampling import sample

_FEWEST_ROWS = 30
_SCREEN = 100  # rows of each of the two largest classes
_ROWS_A_VALUE = 5
_WRONG = 0.01


def giveaway_column(values: Floats, labels: Ints, rows: Ints) -> int | None:
    """Among these rows, each of its values is one class's, or each class has a range to itself."""
    sizes = np.bincount(labels[rows])
    if len(rows) < _FEWEST_ROWS or np.count_nonzero(sizes >= _ROWS_A_VALUE) < 2:
        return None
    rng = np.random.default_rng(0)
    largest = np.argsort(sizes, stable=True)[-2:]
    most = min(_SCREEN, sizes[largest[0]])
    few = [sample(rows[labels[rows] == label], most, rng) for label in largest]
    # The two classes take turns, so that equal cells leave them mixed.
    order = np.argsort(values[np.column_stack(few).ravel()].T, axis=1, stable=True)
    changes = np.count_nonzero(np.diff(order % 2, axis=1), axis=1)
    for column in np.argsort(changes, stable=True)[:5].tolist():
        if changes[column] < 0.6 * most and _gives(values[rows, column], labels[rows]):
            return column
    return None


def _gives(cells: Floats, labels: Ints) -> bool:
    codes = np.unique(cells, return_inverse=True)[1]
    classes = labels.max() + 1
    pairs, counts = np.unique(codes * classes + labels, return_counts=True)
    usual = np.empty(codes.max() + 1, dtype=int)
    by_count = pairs[np.argsort(counts, stable=True)]
    usual[by_count // classes] = by_count % classes
    sizes = np.bincount(labels)
    if (np.bincount(labels, usual[codes] != labels) > np.round(_WRONG * sizes)).any():
        return False
    in_ranges = np.count_nonzero(np.diff(usual)) < np.count_nonzero(sizes)
    return bool(in_ranges or (_ROWS_A_VALUE * np.bincount(usual, minlength=classes) <= sizes).all())
