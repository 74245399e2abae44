"""Partition a dataset's rows into training rows and a stratified holdout."""

import math
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Bools, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.seeding import stream
from synthtrial.datasets.dataset import Dataset

_ROUNDING = 1e-9  # 0.29 * 100 is just under 29 in floating point


@dataclass(frozen=True)
class Split:
    trial: int
    train: Ints  # in random order, so that each class's first rows are a fair subset
    holdout: Ints  # ascending

    def training_rows(self, labels: Ints, fraction: float) -> Ints:
        """A stratified share of the training rows, ascending. Smaller shares nest in larger."""
        if fraction == 1:
            return np.sort(self.train)
        sizes = np.bincount(labels[self.train])
        wanted = np.maximum(np.floor(fraction * sizes + 0.5), 1)
        return np.sort(self.train[_first_of_each_class(labels[self.train], wanted)])


def partition(dataset: Dataset, seed: int, trial: int, share: float) -> Split:
    rng = stream(seed, dataset.name, trial, "partition")
    if dataset.fixed_holdout is not None:
        train = np.delete(np.arange(len(dataset.labels), dtype=np.int32), dataset.fixed_holdout)
        # Trials differ only in their generated rows and seeds, so their subsets are the same too.
        shuffled = stream(seed, dataset.name, 0, "partition").permutation(train)
        return Split(trial, shuffled, dataset.fixed_holdout.astype(np.int32))
    counts = holdout_counts(dataset.class_sizes, share, rng)
    order = rng.permutation(len(dataset.labels)).astype(np.int32)
    if dataset.groups is None:
        held = _first_of_each_class(dataset.labels[order], counts)
    else:
        held = _held_groups(dataset.labels, dataset.groups, counts, share, rng)[
            dataset.groups[order]
        ]
    if not held.any():
        unit = "row" if dataset.groups is None else "group"
        raise UserError(
            f"no {unit} can be held out, because each class must keep a training row. "
            f"A class needs two {unit}s or more."
        )
    return Split(trial, order[~held], np.sort(order[held]))


def holdout_counts(sizes: Ints, share: float, rng: np.random.Generator) -> Ints:
    """Share floor(share * rows) places among the classes, each of which keeps a training row."""
    counts = np.floor(share * sizes + _ROUNDING).astype(int)
    counts = np.minimum(np.maximum(counts, 1), np.maximum(sizes - 1, 0))
    spare = math.floor(share * sizes.sum() + _ROUNDING) - counts.sum()
    while spare < 0 and counts.max() > 1:
        counts[np.where(counts > 1, sizes, 0).argmax()] -= 1
        spare += 1
    while spare > 0 and len(roomy := np.flatnonzero(counts < sizes - 1)):
        # A class that got its only place from the spare ones waits for the others.
        waiting = rng.permutation(roomy)
        lucky = waiting[
            np.argsort(counts[waiting] > share * sizes[waiting] + _ROUNDING, stable=True)
        ]
        counts[lucky[:spare]] += 1
        spare -= len(lucky[:spare])
    return counts


def _first_of_each_class(labels: Ints, counts: np.ndarray) -> Bools:
    by_class = np.argsort(labels.astype(np.int16), stable=True)
    sizes = np.bincount(labels, minlength=len(counts))
    chosen = np.empty(len(labels), dtype=bool)
    chosen[by_class] = np.arange(len(labels)) < np.repeat(np.cumsum(sizes) - sizes + counts, sizes)
    return chosen


def _held_groups(
    labels: Ints, groups: Ints, counts: Ints, share: float, rng: np.random.Generator
) -> Bools:
    """Take groups in random order, each if it brings the class counts nearer to `counts`."""
    classes = len(counts)
    sizes = np.bincount(groups * np.int64(classes) + labels, minlength=(groups.max() + 1) * classes)
    sizes = sizes.reshape(-1, classes)
    most = np.maximum(sizes.sum(axis=0) - 1, 0)
    held, taken = np.zeros(len(sizes), dtype=bool), np.zeros(classes, dtype=int)
    order = waiting = rng.permutation(len(sizes))
    # A group too large ever to come nearer gets any row's chance, or it would never be scored.
    too_large = (np.abs(counts - sizes).sum(axis=1) >= counts.sum()) & (sizes <= most).all(axis=1)
    for group in order[too_large[order] & (rng.random(len(order)) < share)][:1]:
        held[group], taken, waiting = True, sizes[group], order[order != group]
    while True:
        after = taken + sizes[waiting]
        nearer = np.abs(counts - after).sum(axis=1) < np.abs(counts - taken).sum()
        waiting = waiting[nearer & (after <= most).all(axis=1)]
        if not len(waiting):
            break
        fitting = (sizes[waiting].cumsum(axis=0) <= np.maximum(counts - taken, 0)).all(axis=1)
        run, waiting = np.split(waiting, [max(1, int(fitting.sum()))])
        held[run], taken = True, taken + sizes[run].sum(axis=0)
    for label in np.flatnonzero(taken == 0):
        able = ~held[order] & (sizes[order, label] > 0) & (taken + sizes[order] <= most).all(axis=1)
        if taken[label] == 0 and able.any():
            group = order[able.argmax()]
            held[group], taken = True, taken + sizes[group]
    return held
