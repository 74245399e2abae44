"""Choose the label column, and check that it holds classes."""

import numpy as np

from synthtrial.base import limits
from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.labels import by_likeness, is_number
from synthtrial.datasets.reading.raw_table import Table


def label_column(table: Table, config: DatasetConfig) -> int:
    if table.first_line is not None and (~np.isnan(table.values[:100])).any(axis=0).sum() == 1:
        raise UserError(
            f"was read as one column, {listing(table.names[:1])}. "
            "Set `delimiter`, and take off any quotes around whole lines."
        )
    if config.label is not None:
        return table.find(config.label, "label")
    if table.label is not None:
        return table.label
    called = [column for column, name in enumerate(table.names) if name.lower() == "label"]
    if "label" in table.positions or len(called) == 1:
        return table.positions.get("label", called[0])
    head = np.sort(table.values[:2000], axis=0)
    distinct = 1 + (head[1:] > head[:-1]).sum(axis=0)
    few = (distinct > 1) & (distinct <= min(30, max(2, len(head) / 4)))
    candidates = [table.names[column] for column in np.flatnonzero(few)] or table.names
    raise UserError(
        f"which column holds the class? Candidates: {listing(candidates)}. Set `label`."
    )


def check_classes(name: str, labels: Ints, classes: tuple[str, ...], declared: bool) -> None:
    """`declared` says that the user listed the label under `categorical`."""
    if len(classes) < 2:
        found = f'only one class, "{classes[0]}"' if classes else "no values"
        raise UserError(f'the label "{name}" has {found}. It takes two classes. Check `label`.')
    count, singles = len(classes), int((np.bincount(labels) == 1).sum())
    if not declared and all(map(is_number, classes)):
        fractional = any("." in text or "e" in text for text in classes)
        scattered = count > 10 or singles > count / 2
        if scattered if fractional else count > 20 and singles > count / 4:
            raise UserError(
                f'the label "{name}" is continuous: {count:,} different numbers in '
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
