"""Tell whether labels that are near in time are more alike than chance makes them."""

import re

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.datasets.reading.moments import moments
from synthtrial.datasets.selection import Selection
from synthtrial.datasets.units.linking import first_rows

_SHOWN = 3.3  # standard errors
_LAGS = 8
_FILLED = 0.9
_BIRTH = re.compile(r"(?i)birth|born|\bdob\b")  # an age is a trait of the subject


def drifting_time(part: Selection, labels: Ints, units: Ints) -> tuple[int, Floats] | None:
    """The column of dates along which the labels drift most, with each row's moment."""
    best, strongest = None, _SHOWN
    for column in part.dates:
        if _BIRTH.search(part.table.names[column]):
            continue
        readings = [reading[part.rows] for reading in moments(part.table, column)]
        if np.isfinite(readings[0]).mean() < _FILLED:
            continue
        strength = max(_likeness_in_time(labels, reading, units) for reading in readings)
        if strength > strongest:
            best, strongest = (column, readings), strength
    if best is None:
        return None
    return best[0], one_reading(part.table.names[best[0]], best[1])


def one_reading(name: str, readings: list[Floats]) -> Floats:
    first, *others = readings
    order = np.argsort(first, stable=True)
    if any((np.diff(other[order]) < 0).any() for other in others):
        raise UserError(
            f'the dates in "{name}" decide the split, but may have the day or the month first. '
            "Write them as 2024-01-31."
        )
    return first


def agreement(labels: Ints, lag: int) -> Floats:
    """For each two labels so far apart, whether they agree, less what their classes' sizes explain.

    Among labels in random order these terms have mean 0, and are uncorrelated.
    """
    shares = np.bincount(labels) / len(labels)
    first, second = labels[:-lag], labels[lag:]
    return (first == second) - shares[first] - shares[second] + shares @ shares


def _likeness_in_time(labels: Ints, times: Floats, units: Ints) -> float:
    """In standard errors, between next rows or within a few rows. A unit counts once."""
    # Rows of one moment come in random order, or a file sorted by class would seem to drift.
    order = np.random.default_rng(0).permutation(len(labels))
    order = order[np.argsort(times[order], stable=True)]
    firsts = order[np.sort(first_rows(units[order]))]
    sequence = labels[firsts[np.isfinite(times[firsts])]]
    if len(sequence) <= 2 * _LAGS or np.ptp(sequence) == 0:
        return 0
    shares = np.bincount(sequence) / len(sequence)
    variance = shares @ shares - 2 * np.sum(shares**3) + (shares @ shares) ** 2
    terms = (agreement(sequence, lag) for lag in range(1, _LAGS + 1))
    # Two rows of a rare class side by side make one large term, and no drift.
    sums = np.cumsum([(t.sum(), max(t @ t, len(t) * variance)) for t in terms], axis=0)[[0, -1]]
    return float(np.max(sums[:, 0] / np.sqrt(sums[:, 1])))
