"""Join the selected columns of one or more tables into a checked Dataset."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from synthtrial.base import limits
from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.datasets.classes import case_twins, class_notes
from synthtrial.datasets.column_kinds import MANY_SUBJECTS
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.labels import TRUTH_AS_NUMBER, coded, is_number
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.selection import Selection

_EXTREME = 1e140


def feature_values(part: Selection, categorical: set[int]) -> Floats:
    """The features, checked to be numbers but for those at the places in `categorical`."""
    table, features = part.table, part.features
    if features == list(range(features[0], features[-1] + 1)):
        values = table.values[:, features[0] : features[-1] + 1].copy()
    else:
        values = table.values.take(features, axis=1)
    if len(part.rows) < len(values):
        values = values[part.rows]
    doubtful = {*table.words, *table.strays, *table.doubts}
    for place, column in enumerate(features):
        if column in doubtful and place not in categorical:
            values[:, place] = _numbers(table, column, part.rows)
    values[:, sorted(categorical)] = 0
    largest = np.fmax(np.fmax.reduce(values, axis=0), -np.fmin.reduce(values, axis=0))
    if np.isinf(largest).any():
        row, place = np.argwhere(np.isinf(values))[0]
        raise UserError(
            f'column "{table.names[features[place]]}" has an infinite value in '
            f"{table.row_name(int(part.rows[row]))}. Correct or empty that cell, or use `drop`."
        )
    if (extreme := (largest > _EXTREME) | ((largest > 0) & (largest < 1 / _EXTREME))).any():
        place = int(extreme.argmax())
        raise UserError(
            f'column "{table.names[features[place]]}" reaches {largest[place]:.0e}, which is too '
            "extreme to take a variance of. Rescale it, or use `drop`."
        )
    return values


def assemble(
    name: str,
    parts: Sequence[Selection],
    blocks: Sequence[Floats],
    categorical: set[int],
    left_out: dict[str, str],
) -> Dataset:
    """`blocks` holds each part's `feature_values`. The first part gives the names."""
    first, table = parts[0], parts[0].table
    columns = tuple(table.names[column] for column in first.features)
    values = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
    labels, classes = _shared_codes(parts, [part.label for part in parts])
    notes = [note for part in parts for note in part.table.notes] + class_notes(labels, classes)
    categories = {}
    for place in sorted(categorical):
        codes, categories[place] = _shared_codes(parts, [part.features[place] for part in parts])
        values[:, place] = np.where(codes < 0, np.nan, codes)
        if len(categories[place]) > limits.CATEGORIES:
            raise UserError(
                f'column "{columns[place]}" has {len(categories[place]):,} categories, and the '
                f"limit is {limits.CATEGORIES:,}. Merge the rare ones, or use `drop`."
            )
        if first.group is None and _names_subjects(codes, labels):
            notes.append(
                f'Each value of "{columns[place]}" occurs in one class only. If it names subjects, '
                "set `group`. If it follows from the label, use `drop`."
            )
        if twins := case_twins(categories[place]):
            notes.append(
                f'In "{columns[place]}", categories differ only by case or a full stop: {twins}.'
            )
    for remark in dict.fromkeys(table.remarks.values()):
        used = [table.names[c] for c in first.features if table.remarks.get(c) == remark]
        notes += [f"{'Each of' if used[1:] else 'Column'} {listing(used)} {remark}."] * bool(used)
    return Dataset(
        name=name,
        values=values,
        columns=columns,
        labels=labels,
        classes=classes,
        categories=categories,
        groups=None if first.group is None else _groups(parts),
        label_name=table.names[first.label],
        left_out=left_out,
        reading=table.reading,
        notes=tuple(dict.fromkeys(notes)),
    )


def _numbers(table: Table, column: int, rows: Ints) -> Floats:
    """A doubtful column as numbers, or the error that says why it is not."""
    name = table.names[column]
    if column in table.doubts:
        raise UserError(f'column "{name}" {table.doubts[column]}.')
    cells, strays = table.values[rows, column], table.strays.get(column, {})
    if column in table.words:
        codes, _ = table.texts(column)
        words = table.words[column]
        numbers = np.array([*map(_number, words), np.nan])[codes]
        wrong = np.flatnonzero(np.isnan(numbers) & (codes >= 0))
        cells, strays = numbers[rows], {row: words[codes[row]] for row in wrong.tolist()}
    if found := np.intersect1d(list(strays), rows).astype(int).tolist():
        more = f", and {len(found) - 1:,} more such cells" if found[1:] else ""
        raise UserError(
            f'column "{name}" holds numbers, but has {listing([strays[found[0]]])} in '
            f"{table.row_name(found[0])}{more}. Correct it, or list the word under `missing`, "
            "or the column under `categorical` or `drop`."
        )
    return cells


def _number(word: str) -> float:
    """A number, a truth value as 0 or 1, or an ISO date as days since 1970; otherwise NaN."""
    if is_number(word) or word in TRUTH_AS_NUMBER:
        return float(TRUTH_AS_NUMBER.get(word, word))
    try:
        moment = datetime.fromisoformat(word)
    except ValueError:
        return np.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400


def _names_subjects(codes: Ints, labels: Ints) -> bool:
    known = codes >= 0
    pairs = np.unique(codes[known] * (labels.max() + 1) + labels[known])
    return bool(len(pairs) == codes.max() + 1 >= MANY_SUBJECTS)


def _shared_codes(
    parts: Sequence[Selection], columns: Sequence[int | None]
) -> tuple[Ints, tuple[str, ...]]:
    pieces = []
    texts: list[str | None] = []
    for part, column in zip(parts, columns, strict=True):
        if column is None:
            pieces.append(np.full(len(part.rows), -1))
            continue
        codes, own = part.table.texts(column)
        pieces.append(np.where(codes < 0, -1, codes + len(texts))[part.rows])
        texts += own
    return coded(np.concatenate(pieces), texts)


def _groups(parts: Sequence[Selection]) -> Ints:
    groups, names = _shared_codes(parts, [part.group for part in parts])
    first = parts[0]
    assert first.group is not None
    name, own = first.table.names[first.group], groups[: len(first.rows)]
    if (own < 0).any() and not first.is_found:
        row = first.table.row_name(int(first.rows[own.argmin()]))
        raise UserError(f'the group "{name}" is empty in {row}. Name the subject of every row.')
    if own.min() == own.max():
        raise UserError(
            f'the group "{name}" has one value, so none can be held out. Check `group`.'
        )
    # Rows that name no subject, such as generated ones, each stand alone.
    groups[groups < 0] = len(names) + np.arange((groups < 0).sum())
    return groups
