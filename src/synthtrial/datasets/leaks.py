"""Find the columns that would let a classifier cheat, or that hold nothing.

Every rule first screens all columns at once on a few rows, so wide and tall tables cost little.
"""

import re

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.reading.raw_table import Table

EMPTY = "empty"
INDEX = "a row index"
IDENTIFIER = "an identifier"
SUBJECT = "an identifier that repeats"
RECODED = "recodes the label"

_SCREEN = 32
_ENOUGH_ROWS = 10  # in fewer rows, any of these patterns can be chance
MANY_SUBJECTS = 10
_INDEX_NAME = re.compile(
    r"unnamed: ?\d+(\.\d+)?|__index_level_\d+__|level_0|\.\.\.1|row[ ._]?names?"
)
_NUMBERED = r"[ ._-]?(id|no\.?|nr|num|number|code|code number|name|index|#)?"
_SUBJECT_NAME = re.compile(
    r"(?i:(.*[ ._-])?(id|idx|uid|uuid|guid|identifier)|id[ ._-].*|"
    rf"(subject|patient|participant|speaker|person|customer|user){_NUMBERED})|.*[a-z](Id|ID)"
)
# These can also name a measurement, such as an index or nitric oxide.
_ROW_NAME = re.compile(
    rf"(?i)index|#|n[or]\.?|s[lr]?\.? ?no\.?|(row|record|sample|case|serial){_NUMBERED}"
)


def suspects(table: Table, values: Floats, labels: Ints) -> dict[int, str]:
    """The reason to leave out each such column. `values` holds the rows that have a label."""
    reasons = dict.fromkeys(_recodings(values, labels), RECODED)
    reasons |= _identifiers(table, values)
    reasons |= dict.fromkeys(_counters(table), INDEX)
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


def _identifiers(table: Table, values: Floats) -> dict[int, str]:
    """Text that hardly repeats, and text or whole numbers under an identifier's name."""
    subjects = {column for column, name in enumerate(table.names) if _SUBJECT_NAME.fullmatch(name)}
    named = subjects | {c for c, name in enumerate(table.names) if _ROW_NAME.fullmatch(name)}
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
        elif distinct == rows and (column in named or rows >= _ENOUGH_ROWS):
            reasons[column] = IDENTIFIER
        elif column in subjects and distinct >= MANY_SUBJECTS:
            reasons[column] = SUBJECT
        elif distinct > max(rows * (0.5 if column in table.words else 0.9), 2 * MANY_SUBJECTS):
            reasons[column] = IDENTIFIER
    return reasons


def _recodings(values: Floats, labels: Ints) -> list[int]:
    """Columns with one value of its own for each class, and a one-hot copy of the label.

    A column that is only constant within classes stays: a symptom of one disease is like that.
    """
    classes, first = np.unique(labels, return_index=True)
    if len(labels) < max(_ENOUGH_ROWS, 2 * len(classes)):
        return []
    columns = np.arange(values.shape[1])
    # Rows from all over the table, in growing numbers, rule out most columns early.
    for count in (_SCREEN, _SCREEN**2):
        rows = np.linspace(0, len(labels) - 1, min(count, len(labels))).astype(int)
        gaps = values[np.ix_(rows, columns)] != values[np.ix_(first[labels[rows]], columns)]
        gaps &= ~np.isnan(values[np.ix_(rows, columns)])
        gaps &= ~np.isnan(values[np.ix_(first, columns)])[labels[rows]]
        columns = columns[~gaps.any(axis=0)]
    typical = values[np.ix_(first, columns)]
    columns = columns[(typical != typical[0]).any(axis=0)]
    found, indicators = [], {}
    for column in columns.tolist():
        present = ~np.isnan(values[:, column])
        cells, owners = values[present, column], labels[present]
        code = np.full(len(classes), np.nan)
        code[owners] = cells
        if present.mean() < 0.5 or np.isnan(code).any() or (code[owners] != cells).any():
            continue
        levels, sizes = np.unique(code, return_counts=True)
        if len(levels) == len(classes):
            found.append(column)
        elif len(levels) == 2 and sizes.min() == 1:
            indicators[column] = int(np.argmax(code == levels[sizes.argmin()]))
    one_hot = len(set(indicators.values())) >= len(classes) - 1
    return found + (list(indicators) if one_hot else [])
