"""Give each column of a table its part: label, group, feature or left out."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets import leaks
from synthtrial.datasets.classes import check_classes, label_column
from synthtrial.datasets.labels import coded
from synthtrial.datasets.reading.cells import DATE
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.relabelling import settle_labels
from synthtrial.datasets.units.linking import numbered
from synthtrial.datasets.units.subjects import identifiers

DROPPED = "listed in `drop`"
GROUP = "the group"
TIME = "the time"


@dataclass(frozen=True)
class Selection:
    """Columns of one table by position, and its rows that have a label."""

    table: Table
    rows: Ints
    label: int
    group: int | None
    features: list[int]
    time: int | None = None
    dates: tuple[int, ...] = ()  # the columns that hold dates or times
    is_found: bool = False  # whether the group was found, and not given


def labelled_rows(table: Table, label: int) -> tuple[Ints, Ints, tuple[str, ...]]:
    """The rows that have a label, their labels and the classes. Other rows get a note."""
    labels, classes = coded(*table.texts(label))
    unlabelled = np.flatnonzero(labels < 0)
    lost = unlabelled[~np.isnan(table.values[unlabelled]).all(axis=1)]
    if lost.size:
        first = table.row_name(int(lost[0]))
        table.notes.append(
            f"Rows without a label are left out: {lost.size:,}, starting at {first}. "
            "If a word such as NA is a class, set `missing`."
        )
    rows = np.flatnonzero(labels >= 0)
    return rows, labels[rows], classes


def select(table: Table, config: DatasetConfig) -> tuple[Selection, set[int], dict[str, str]]:
    """The selection, its categorical columns, and the reason for each column left out."""
    label = label_column(table, config)
    group = None if config.group is None else table.find(config.group, "group")
    time = None if config.time is None else table.find(config.time, "time")
    drop, keep, declared, listed = (
        {table.find(column, key) for column in columns}
        for key, columns in [
            ("drop", config.drop),
            ("keep", config.keep),
            ("categorical", config.categorical),
            ("features", () if table.chosen else config.features),
        ]
    )
    for key, taken in [("group", [group]), ("time", [time]), ("features", listed), ("keep", keep)]:
        if label in list(taken):
            raise UserError(f'"{table.names[label]}" is the label, so take it out of `{key}`.')
    if both := sorted(drop & keep):
        raise UserError(f'"{table.names[both[0]]}" is in both `drop` and `keep`. Choose one.')

    settle_labels(table, label, config.relabel, label in declared)
    rows, labels, classes = labelled_rows(table, label)
    check_classes(table.names[label], labels, classes, label in declared)
    values = table.values if len(rows) == len(table.values) else table.values[rows]
    reasons = leaks.suspects(table, values, labels)
    reasons |= dict.fromkeys(leaks.other_indicators(values, label), leaks.INDICATOR)
    dates = tuple(column for column, why in reasons.items() if why == DATE and column != label)
    passed = {column for column, why in reasons.items() if why != leaks.IDENTIFIER} | keep
    passed |= {column for column in (label, group, time) if column is not None}
    found = identifiers(table, values, labels, passed)
    reasons |= dict.fromkeys(found.repeating, leaks.SUBJECT)
    reasons |= {column: why for column, why in [(time, TIME), (group, GROUP)] if column is not None}
    is_found = group is None and not config.independent and bool(found.subjects)
    if is_found:
        group = _one_subject(table, values, found.subjects)
    reasons = {
        column: reason
        for column, reason in reasons.items()
        if column not in keep or np.isnan(values[:, column]).all()
    } | dict.fromkeys(drop - {group}, DROPPED)
    wanted = sorted(listed | keep) if listed else range(len(table.names))
    features = [column for column in wanted if column != label and column not in reasons]
    left_out = {
        table.names[column]: reason
        for column, reason in sorted(reasons.items())
        if column != label and (not listed or column in listed or column == group)
    }
    if not features:
        why = "".join(f' "{name}": {reason}.' for name, reason in list(left_out.items())[:4])
        raise UserError(f"no column is left as a feature.{why} Check `drop` and `keep`.")
    text = {column for column in table.words if table.unused.get(column) != DATE}
    categorical = (declared | text).intersection(features)
    part = Selection(table, rows, label, group, features, time, dates, is_found)
    return part, categorical, left_out


def _one_subject(table: Table, values: Floats, columns: list[int]) -> int:
    """The first of these columns, if all of them part the rows alike."""
    first, *others = (numbered(np.nan_to_num(values[:, column], nan=-np.inf)) for column in columns)
    if any((other != first).any() for other in others):
        raise UserError(
            f"each of {listing(table.names[column] for column in columns)} could name the "
            "subjects. Set `group` to the one whose rows must stay together, or "
            "`independent: true`."
        )
    return columns[0]
