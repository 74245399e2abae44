"""Find the columns that would let a classifier cheat, or that hold nothing.

Every rule first screens all columns at once on a few rows, so wide and tall tables cost little.
"""

import re

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.column_kinds import (
    DATE_NAME,
    ID_NAME,
    MANY_SUBJECTS,
    PERSON_NAME,
    ROW_NAME,
    TIME_NAME,
)
from synthtrial.datasets.reading.cells import DATE
from synthtrial.datasets.reading.raw_table import Table

EMPTY = "empty"
INDEX = "a row index"
IDENTIFIER = "an identifier"
SUBJECT = "an identifier that repeats"
RECODED = "recodes the label"
INDICATOR = "one-hot together with the label"

_SCREEN = 32
_ENOUGH_ROWS = 10  # in fewer rows, any of these patterns can be chance
_MISTYPED = 0.01  # the share of wrong cells that a copy of the label may have
_INDEX_NAME = re.compile(
    r"unnamed: ?\d+(\.\d+)?|__index_level_\d+__|level_0|\.\.\.1|row[ ._]?names?"
)


def suspects(table: Table, values: Floats, labels: Ints) -> dict[int, str]:
    """The reason to leave out each such column. `values` holds the rows that have a label."""
    reasons = dict.fromkeys(_recodings(values, labels), RECODED)
    reasons |= _identifiers(table, values)
    reasons |= dict.fromkeys(_serial_numbers(table), IDENTIFIER)
    reasons |= dict.fromkeys(_counters(table), INDEX)
    reasons |= dict.fromkeys(_numeric_dates(table, values), DATE)
    for column in np.flatnonzero(np.isnan(values[:_SCREEN]).all(axis=0)).tolist():
        if np.isnan(values[:, column]).all():
            reasons[column] = EMPTY
    return reasons | table.unused


def _counters(table: Table) -> list[int]:
    """Whole numbers that never repeat, and lie too close together for measurements not to."""
    head = table.values[:_SCREEN]
    ordered = np.sort(head, axis=0)
    with np.errstate(invalid="ignore"):
        possible = ~((ordered[1:] == ordered[:-1]).any(axis=0) | (head % 1 > 0).any(axis=0))
        possible &= ~(ordered[-1] - ordered[0] > 4 * len(table.values))
    found = []
    for column in np.flatnonzero(possible).tolist():
        cells = table.values[:, column]
        cells = cells[np.isfinite(cells)]
        rows = len(cells)
        if column in table.words or rows < max(_ENOUGH_ROWS, 0.9 * len(table.values)):
            continue
        span = np.ptp(cells) + 1
        # Independent draws from `span` values all differ with chance under exp(-rows^2 / 2 span).
        dense = span <= 4 * rows and rows**2 / (2 * span) > 15
        counts = abs(np.diff(cells).sum()) == rows - 1 and (abs(np.diff(cells)) == 1).all()
        if (dense or counts) and not (cells % 1).any() and len(np.unique(cells)) == rows:
            found.append(column)
    return found


def _serial_numbers(table: Table) -> list[int]:
    """Long whole numbers of one length that rise from each row to the next."""
    head = table.values[:_SCREEN]
    possible = (head[1:] > head[:-1]).all(axis=0) & (head[0] >= 1000)
    found = []
    for column in np.flatnonzero(possible).tolist():
        cells = table.values[:, column]
        cells = cells[np.isfinite(cells)]
        if len(cells) < _SCREEN or column in table.words or (cells % 1).any():
            continue
        if (np.diff(cells) > 0).all() and len(f"{cells[0]:.0f}") == len(f"{cells[-1]:.0f}"):
            found.append(column)
    return found


def _numeric_dates(table: Table, values: Floats) -> list[int]:
    """Under a date's name, numbers like 20240131 or Unix times, or a clock that never goes back."""
    found = []
    for column, name in enumerate(table.names):
        if column in table.words or not DATE_NAME.fullmatch(name):
            continue
        cells = values[:, column][np.isfinite(values[:, column])]
        if len(cells) < _ENOUGH_ROWS:
            continue
        low, high, steps = cells.min(), cells.max(), np.diff(cells)
        unix = any(6e8 * unit < low and high < 4e9 * unit for unit in (1, 1e3, 1e6))
        written = low > 1900e4 and high < 2100e4 and (cells % 1e4 < 1232).all()
        clock = TIME_NAME.fullmatch(name) and steps.min() >= 0 and (steps > 0).sum() > _ENOUGH_ROWS
        if unix or written or clock:
            found.append(column)
    return found


def _identifiers(table: Table, values: Floats) -> dict[int, str]:
    """Text that hardly repeats, and such whole numbers under an identifier's name."""
    named = {
        column
        for column, name in enumerate(table.names)
        if ID_NAME.fullmatch(name) or PERSON_NAME.fullmatch(name) or ROW_NAME.fullmatch(name)
    }
    saved = {c for c, name in enumerate(table.names[:3]) if _INDEX_NAME.fullmatch(name.lower())}
    if table.names[0] == "column 1" and table.reading.get("header", "none") != "none":
        saved.add(0)
    reasons = {}
    for column in named | saved | set(table.words):
        cells = values[:, column][np.isfinite(values[:, column])]
        if not cells.size or (cells % 1).any():
            continue
        rows, distinct = len(cells), len(np.unique(cells))
        if column in saved and distinct >= min(rows, MANY_SUBJECTS):
            reasons[column] = INDEX
        elif (distinct == rows and (column in named or rows >= _ENOUGH_ROWS)) or distinct > max(
            rows * (0.5 if column in table.words else 0.9), 2 * MANY_SUBJECTS
        ):
            reasons[column] = IDENTIFIER
    return reasons


def _recodings(values: Floats, labels: Ints) -> list[int]:
    """Columns with one value of its own for each class, and a one-hot copy of the label.

    A column that is only constant within classes stays: a symptom of one disease is like that.
    """
    classes = labels.max() + 1
    if len(labels) < max(_ENOUGH_ROWS, 2 * classes):
        return []
    allowed = max(1, int(_MISTYPED * len(labels))) if len(labels) >= _SCREEN else 0
    columns = np.arange(values.shape[1])
    # Rows from all over the table, in growing numbers, rule out most columns early.
    for count in (4 * _SCREEN, _SCREEN**2):
        rows = np.linspace(0, len(labels) - 1, min(count, len(labels))).astype(int)
        rows = rows[np.argsort(labels[rows], stable=True)]
        cells = values[np.ix_(rows, columns)]
        changes = (cells[1:] > cells[:-1]) | (cells[1:] < cells[:-1])
        within = changes[np.diff(labels[rows]) == 0].sum(axis=0)
        columns = columns[within <= 2 * min(allowed, 4 + 2 * _MISTYPED * len(rows))]
    found, indicators = [], {}
    for column in columns.tolist():
        if (code := _class_codes(values[:, column], labels, allowed)) is None:
            continue
        levels, sizes = np.unique(code, return_counts=True)
        if len(levels) == classes:
            found.append(column)
        elif len(levels) == 2 and sizes.min() == 1:
            indicators[column] = int(np.argmax(code == levels[sizes.argmin()]))
    one_hot = len(set(indicators.values())) >= classes - 1
    return found + (list(indicators) if one_hot else [])


def _class_codes(cells: Floats, labels: Ints, allowed: int) -> Floats | None:
    """The value that each class has in all its rows but for `allowed` in all, if there is one."""
    present = ~np.isnan(cells)
    cells, owners = cells[present], labels[present]
    sizes = np.bincount(owners, minlength=labels.max() + 1)
    if present.mean() < 0.5 or not sizes.all() or cells.min() == cells.max():
        return None
    code = cells[np.lexsort((cells, owners))[np.cumsum(sizes) - sizes // 2 - 1]]
    wrong = np.bincount(owners, code[owners] != cells)
    return code if wrong.sum() <= allowed and (wrong <= sizes / 10).all() else None


def other_indicators(values: Floats, label: int) -> list[int]:
    """The rest of a block of one-hot columns, if the label is one of them."""
    block = [label]
    for step in (1, -1):
        taken = values[:, block].sum(axis=1)
        column = label + step
        while 0 <= column < values.shape[1] and np.isin(taken, (0, 1)).all() and not taken.all():
            cells = values[:, column]
            if not (((cells == 1) & (taken == 0)) | (cells == 0)).all():
                break
            block.append(column)
            taken, column = taken + cells, column + step
    return block[1:] if len(block) > 2 and (values[:, block].sum(axis=1) == 1).all() else []
