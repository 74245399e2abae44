"""Give each column of a table its part: label, group, feature or left out."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets import leaks
from synthtrial.datasets.classes import check_classes, label_column
from synthtrial.datasets.column_names import position_of
from synthtrial.datasets.labels import coded
from synthtrial.datasets.reading.cells import DATE
from synthtrial.datasets.reading.raw_table import Table

DROPPED = "listed in `drop`"
GROUP = "the group"


@dataclass(frozen=True)
class Selection:
    """Columns of one table by position, and its rows that have a label."""

    table: Table
    rows: Ints
    label: int
    group: int | None
    features: list[int]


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
    drop, keep, declared, listed = (
        {table.find(column, key) for column in columns}
        for key, columns in [
            ("drop", config.drop),
            ("keep", config.keep),
            ("categorical", config.categorical),
            ("features", () if table.chosen else config.features),
        ]
    )
    if label == group or label in listed | keep:
        key = "group" if label == group else "features" if label in listed else "keep"
        raise UserError(f'"{table.names[label]}" is the label, so take it out of `{key}`.')
    if both := sorted(drop & keep):
        raise UserError(f'"{table.names[both[0]]}" is in both `drop` and `keep`. Choose one.')

    rows, labels, classes = labelled_rows(table, label)
    check_classes(table.names[label], labels, classes, label in declared)
    values = table.values if len(rows) == len(table.values) else table.values[rows]
    reasons = leaks.suspects(table, values, labels)
    reasons |= {} if group is None else {group: GROUP}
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
    if group is None and (subjects := [n for n, why in left_out.items() if why == leaks.SUBJECT]):
        table.notes.append(
            f"Rows share a value of {listing(subjects)}. If they are one subject's, set `group`, "
            "or that subject will be on both sides of a split and scores will be too high."
        )
    text = {column for column in table.words if table.unused.get(column) != DATE}
    categorical = (declared | text).intersection(features)
    return Selection(table, rows, label, group, features), categorical, left_out


def select_alike(table: Table, config: DatasetConfig, model: Selection) -> Selection:
    """The same columns as in `model`, found by name."""
    names = model.table.names
    label = table.positions.get(names[model.label])
    if label is None:
        label = label_column(table, config)
    wanted = [names[column] for column in model.features]
    if absent := [name for name in wanted if name not in table.positions]:
        raise UserError(
            f"lacks {listing(absent)}, which the first file has. It has {listing(table.names)}. "
            "Give both the same columns, or use `drop`."
        )
    rows, labels, _ = labelled_rows(table, label)
    if not rows.size:
        raise UserError(f'the label "{table.names[label]}" has no values. Check `label`.')
    extra = {c for c, name in enumerate(table.names) if name not in model.table.positions}
    extra -= {label, *(position_of(column, table.names) for column in config.drop)}
    if extra and not config.features:
        extra -= set(leaks.suspects(table, table.values[rows], labels))
        if extra:
            raise UserError(
                f"has {listing(table.names[column] for column in sorted(extra))}, which the first "
                "file lacks. Give both the same columns, or set `features`."
            )
    group = None if model.group is None else table.positions.get(names[model.group])
    return Selection(table, rows, label, group, [table.positions[name] for name in wanted])
