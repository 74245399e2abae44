"""Choose the label column, and check that it holds classes."""

import numpy as np

from synthtrial.base import limits
from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing, named
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.column_kinds import tapers
from synthtrial.datasets.column_names import default_label, position_of
from synthtrial.datasets.labels import by_likeness, is_number, likeness
from synthtrial.datasets.reading.cells import set_categories
from synthtrial.datasets.reading.raw_table import Table


def label_column(table: Table, config: DatasetConfig) -> int:
    if table.first_line is not None and (~np.isnan(table.values[:100])).any(axis=0).sum() == 1:
        raise UserError(
            f"was read as one column, {listing(table.names[:1])}. "
            "Set `delimiter`, and take off any quotes around whole lines."
        )
    if isinstance(config.label, str) and position_of(config.label, table.names) is None:
        names = config.label.split(",")
        if len(names) > 1 and None not in [
            position_of(name.strip(), table.names) for name in names
        ]:
            return _from_indicators(table, [table.find(name.strip(), "label") for name in names])
    if config.label is not None:
        return table.find(config.label, "label")
    if table.label is not None:
        return table.label
    if (column := default_label(table.names)) is not None:
        return column
    head = np.sort(table.values[:2000], axis=0)
    distinct = 1 + (head[1:] > head[:-1]).sum(axis=0)
    few = (distinct > 1) & (distinct <= min(30, max(2, len(head) / 4)))
    candidates = [table.names[column] for column in np.flatnonzero(few)] or table.names
    raise UserError(
        f"which column holds the class? Candidates: {listing(candidates)}. Set `label`."
    )


def _from_indicators(table: Table, columns: list[int]) -> int:
    """Put the class of each row in the first of these one-hot columns, and set the others aside."""
    names = [table.names[column] for column in columns]
    marks = np.column_stack([_as_marks(table, column) for column in columns])
    filled = ~np.isnan(marks).all(axis=1)
    wrong = filled & (((marks == 1).sum(axis=1) != 1) | (np.count_nonzero(marks, axis=1) != 1))
    if wrong.any():
        raise UserError(
            f"the label's columns {listing(names)} are not one-hot in "
            f"{table.row_name(int(wrong.argmax()))}. Give each row one 1, or set one `label`."
        )
    set_categories(table, columns[0], np.where(filled, marks.argmax(axis=1), -1), names)
    table.unused |= dict.fromkeys(columns[1:], "part of the label")
    return columns[0]


def _as_marks(table: Table, column: int) -> Floats:
    codes, texts = table.texts(column)
    marks = {"0": 0, "1": 1}
    return np.array([*(marks.get(likeness(text), 2) for text in texts), np.nan])[codes]


def check_classes(name: str, labels: Ints, classes: tuple[str, ...], declared: bool) -> None:
    """`declared` says that the user listed the label under `categorical`."""
    if len(classes) < 2:
        found = f'only one class, "{classes[0]}"' if classes else "no values"
        raise UserError(f'the label "{name}" has {found}. It takes two classes. Check `label`.')
    count, singles = len(classes), int((np.bincount(labels) == 1).sum())
    if not declared and all(map(is_number, classes)):
        fractional = any("." in text or "e" in text for text in classes)
        scattered = count > 10 or singles > count / 2
        counts = (count > 20 and singles > count / 4) or (
            count > 10 and tapers(np.bincount(labels))
        )
        if scattered if fractional else counts:
            raise UserError(
                f'the label "{name}" is continuous or a count: {count:,} different numbers in '
                f"{len(labels):,} rows. synthtrial compares classifiers, so bin it into classes, "
                "or set another `label`. If these are classes, list it under `categorical`."
            )
    if singles == count:
        raise UserError(f'the label "{name}" differs in every row. Set another `label`.')
    if count > limits.CLASSES:
        raise UserError(
            f'the label "{name}" has {count:,} classes, and the limit is {limits.CLASSES}. '
            "Merge some, or set another `label`. A continuous label must be binned first."
        )


def check_holdout_classes(classes: tuple[str, ...], labels: Ints, held: Bools) -> None:
    trained, scored = ({classes[c] for c in np.unique(labels[rows])} for rows in (~held, held))
    if unknown := sorted(scored - trained):
        raise UserError(
            f"has the {named('class', unknown)}, which the training table lacks. That has "
            f"{listing(sorted(trained))}. Set `relabel`, or take those rows out."
        )
    if len(scored) < 2:
        raise UserError(f"has only the {named('class', scored)}. A holdout needs two classes.")


def class_notes(labels: Ints, classes: tuple[str, ...]) -> list[str]:
    notes = []
    if alike := case_twins(classes):
        notes.append(
            f"Labels that differ only by case or a full stop stay different classes: {alike}."
        )
    sizes = np.bincount(labels, minlength=len(classes))
    if single := [name for name, size in zip(classes, sizes, strict=True) if size == 1]:
        notes.append(f"A class of one row always trains, and is never held out: {listing(single)}.")
    return notes


def case_twins(texts: tuple[str, ...]) -> str:
    return "; ".join(
        [listing(twins) for twins in by_likeness(texts).values() if len(twins) > 1][:6]
    )
