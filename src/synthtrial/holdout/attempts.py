"""Labels and predictions as users hold them in, one checked table of class codes out."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtrial.base import limits
from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing, quoted
from synthtrial.holdout import coding


@dataclass(frozen=True)
class Holdout:
    """Classes are coded from 0, the labels' first. Higher codes are predicted but never true."""

    labels: Ints
    attempts: Ints  # attempts x rows
    names: tuple[Hashable, ...]
    notes: tuple[str, ...]  # whole sentences that the user should see


def check_holdout(
    labels: Any, columns: Sequence[tuple[Hashable, Any]], *, skip_others: bool = False
) -> Holdout:
    """Code the labels and the named columns of predictions.

    A column of row ids or scores, or an empty one, is an error. With `skip_others` it is left out
    with a note instead.
    """
    truth = _code_labels(labels, len(columns))
    classes = {name: code for code, name in enumerate(truth.names)}
    attempts, names, notes = [], [], []
    predicted: set[str] = set()
    for name, values in columns:
        column = coding.code_column(_vector(values, f"Column {quoted(name)}"))
        _check_rows(labels, values, name)
        if kind := coding.other_kind(column, truth):
            if not skip_others:
                raise UserError(
                    f"Column {quoted(name)} holds {kind}. Give each model's predicted labels only."
                )
            notes.append(f"Column {quoted(name)} is left out: it holds {kind}.")
            continue
        notes += _check_predictions(name, column, truth)
        codes = [classes.setdefault(text, len(classes)) for text in column.names]
        _check_classes(len(classes))
        attempts.append(np.array(codes, dtype=np.int16)[column.codes])
        names.append(name)
        predicted.update(column.names)
    if not attempts:
        advice = "Give a column of predicted labels for each model tried."
        raise UserError(" ".join(["There are no predictions.", *notes[:3], advice]))
    notes += _check_strays(set(truth.names), predicted)
    return Holdout(truth.codes, np.array(attempts), tuple(names), tuple(notes))


def named_columns(predictions: Any) -> list[tuple[Hashable, Any]]:
    """A frame's or mapping's columns by name, or an array's by position."""
    if isinstance(predictions, Mapping):
        return list(predictions.items())
    if hasattr(predictions, "iloc") and predictions.ndim == 2:
        if predictions.columns.has_duplicates:
            twice = predictions.columns[predictions.columns.duplicated()][0]
            raise UserError(f"Two columns are called {quoted(twice)}. Rename one of them.")
        return list(predictions.items())
    if hasattr(predictions, "columns"):
        return [(name, predictions[name]) for name in predictions.columns]
    table = _array(predictions)
    if table.ndim == 1 and not any(np.ndim(first) for first in table[:1]):
        return [(0, predictions)]
    if table.ndim != 2:
        raise UserError(
            "The predictions must be a table of rows x attempts, with every row the same length."
        )
    return list(enumerate(table.T))


def _code_labels(labels: Any, attempts: int) -> coding.Coded:
    values = _vector(labels, "The labels")
    rows = len(values)
    if (
        rows > limits.AUDIT_ROWS
        or attempts > limits.ATTEMPTS
        or rows * attempts > limits.PREDICTIONS
    ):
        raise UserError(
            f"{attempts:,} attempts on {rows:,} rows are too many: an audit takes "
            f"{limits.AUDIT_ROWS:,} rows, {limits.ATTEMPTS:,} attempts and "
            f"{limits.PREDICTIONS:,} predictions at most. "
            "Audit a random sample of the rows."
        )
    truth = coding.code_column(values)
    if missing := truth.missing_rows():
        raise UserError(f"The label is missing in {missing}. Fill it in, or remove the row.")
    if len(truth.names) < 2:
        raise UserError(
            f"The labels hold {len(truth.names)} class in {rows} rows, and an audit needs two or "
            "more. Check that they are the holdout's true labels."
        )
    _check_classes(len(truth.names))
    return truth


def _check_classes(count: int) -> None:
    if count > limits.CLASSES:
        raise UserError(
            f"There are {count:,} different labels, and the limit is {limits.CLASSES}. "
            "Check that the labels and predictions are classes."
        )


def _check_rows(labels: Any, values: Any, name: Hashable) -> None:
    if len(values) != len(labels):
        raise UserError(
            f"There are {len(labels)} labels, but column {quoted(name)} has {len(values)} "
            "predictions. Give one row for each label, and one column for each attempt."
        )
    if hasattr(labels, "iloc") and hasattr(values, "iloc"):
        ours, theirs = labels.index, values.index
        if not ours.equals(theirs) and set(ours) == set(theirs):
            raise UserError(
                f"The labels and column {quoted(name)} have the same index in a different order. "
                "Sort both by index, or pass the labels as an array to match rows by position."
            )


def _check_predictions(name: Hashable, column: coding.Coded, truth: coding.Coded) -> list[str]:
    """Refuse a column that cannot be scored, and return notes on one that is surprising."""
    if missing := column.missing_rows():
        raise UserError(
            f"Column {quoted(name)} has no prediction in {missing}. "
            "Every attempt must predict every row: fill it in, or leave the column out."
        )
    if coding.is_coded_otherwise(column, truth):
        raise UserError(
            f"Column {quoted(name)} holds {listing(column.names)}, but the labels are "
            f"{listing(truth.names)}. Code both alike, or leave the column out."
        )
    if unknown := column.names_not_in(truth):
        return [
            f"Column {quoted(name)} predicts {listing(unknown)}, which no row's label is. "
            "Those predictions count as wrong."
        ]
    return []


def _check_strays(labels: set[str], predicted: set[str]) -> list[str]:
    """A class on one side only may be a typing mistake, or a row of totals."""
    if pair := coding.respelt(sorted(labels ^ predicted), sorted(labels | predicted)):
        raise UserError(f"The classes {listing(pair)} look like one. Spell them alike.")
    if unpredicted := sorted(labels - predicted):
        return [f"No attempt ever predicts {listing(unpredicted)}. Check those labels' rows."]
    return []


def _vector(values: Any, what: str) -> np.ndarray:
    vector = _array(values)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1 or any(np.ndim(first) for first in vector[:1]):
        raise UserError(f"{what} must hold one class for each row, not shape {vector.shape}.")
    return vector


def _array(values: Any) -> np.ndarray:
    # NumPy would turn a NaN in a list of text into the label "nan", and drop a mask.
    if np.ma.isMaskedArray(values):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    return np.asarray(values, dtype=None if hasattr(values, "shape") else object)
