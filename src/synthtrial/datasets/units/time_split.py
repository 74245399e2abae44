"""Hold out the latest rows, and part the rows into blocks of time."""

from dataclasses import replace

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import counted, named
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.units.drift import agreement

_FEWEST_BLOCKS = 4
_MOST_BLOCKS = 30


def split_in_time(
    dataset: Dataset, times: Floats, units: Ints, share: float, is_given: bool
) -> Dataset:
    """The units that begin last are held out. A row without a time counts as early.

    A unit that began before the cut loses its later rows, which are neither past nor new.
    """
    times = np.where(np.isnan(times), -np.inf, times)
    starts = np.full(units.max() + 1, np.inf)
    np.minimum.at(starts, units, times)
    starts = starts[units]
    cut = _cut(times, starts, share)
    kept = (times < cut) | (starts >= cut)
    labels, starts, held = dataset.labels[kept], starts[kept], starts[kept] >= cut
    _check_classes(dataset.classes, labels, held, is_given)
    notes = dataset.notes
    if not kept.all():
        notes += (
            f"Left out to keep past and future apart: {counted(int((~kept).sum()), 'later row')} "
            "of subjects or repeats that began before the holdout.",
        )
    return replace(
        dataset,
        values=dataset.values if kept.all() else dataset.values[kept],
        labels=labels,
        groups=_blocks(labels, starts, held),
        fixed_holdout=np.flatnonzero(held),
        split_by="time",
        notes=notes,
    )


def _cut(times: Floats, starts: Floats, share: float) -> float:
    """The first moment of the holdout. An interval needs two moments or more there."""
    cuts = np.unique(starts)[1:-1]
    past = np.searchsorted(np.sort(times), cuts)
    held = len(starts) - np.searchsorted(np.sort(starts), cuts)
    shares = held / (held + past)
    able = (shares >= share / 4) & (shares <= (1 + share) / 2) & (held + past >= len(times) / 2)
    if able.any():
        return float(cuts[np.where(able, abs(shares - share), np.inf).argmin()])
    if (starts == times).all():
        raise UserError("there are too few different times to hold out the latest")
    raise UserError("the subjects, or repeated rows, span the same time and cannot be parted by it")


def _check_classes(classes: tuple[str, ...], labels: Ints, held: Bools, is_given: bool) -> None:
    for side, rows in [("earlier", ~held), ("latest", held)]:
        absent = np.flatnonzero(np.bincount(labels[rows], minlength=len(classes)) == 0)
        # The user's own future may lack a class, as long as it has two to tell apart.
        if len(absent) > (len(classes) - 2 if is_given and rows is held else 0):
            raise UserError(
                f"the {side} rows lack the {named('class', [classes[c] for c in absent])}"
            )


def _blocks(labels: Ints, starts: Floats, held: Bools) -> Ints:
    """Blocks of about one length, which outlasts the likeness of labels if the holdout allows."""
    order = np.argsort(starts, stable=True)
    past, rows = int((~held).sum()), int(held.sum())
    wanted = min(np.sqrt(rows), rows / (2 * _memory(labels[order])))
    length = rows / int(np.clip(wanted, _FEWEST_BLOCKS, _MOST_BLOCKS))
    # Rows of one moment share the block of their middle one.
    _, moment, sizes = np.unique(starts, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - sizes / 2)[moment]
    return np.unique(np.floor((ranks - past) / length), return_inverse=True)[1]


def _memory(labels: Ints) -> float:
    """The labels' integrated autocorrelation time in rows, summed on a widening grid of lags."""
    spread = 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)
    total, lag = 1.0, 1
    while lag < len(labels) / 4 and (correlation := agreement(labels, lag).mean() / spread) > 0:
        step = 1 + lag // 4
        total, lag = total + 2 * step * correlation, lag + step
    return total
