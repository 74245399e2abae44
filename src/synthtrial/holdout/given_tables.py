"""A training table, finished synthetic tables and a holdout, in the terms of a study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing, named
from synthtrial.config.arms import Setting
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.load import load_together
from synthtrial.generators.generated import GeneratedRows


class GivenDesign(Design):
    """Each generator has one amount, at the same place: its table's counts, as in "120+80"."""

    def settings(self) -> list[Setting]:
        tables = zip(self.generators, self.per_class, strict=True)
        return [Setting(g.name, str(n), 1.0, c.name) for g, n in tables for c in self.classifiers]

    def arms_of(self, per_class: str) -> list[str]:
        """A table that lacks a class can be added to real rows, but cannot replace them."""
        return super().arms_of("balance" if "0" in per_class.split("+") else per_class)


@dataclass(frozen=True)
class Given:
    scored: Dataset  # the real rows. Classes that only the holdout has come last
    trained: Dataset  # the same without those classes, of which no classifier can know
    tables: dict[str, GeneratedRows]
    notes: list[str]

    def amount(self, name: str) -> str:
        counts = np.bincount(self.tables[name].labels, minlength=len(self.trained.classes))
        return "+".join(map(str, counts))


def load_given(
    configs: Sequence[DatasetConfig], names: Sequence[str], frames: Sequence[Any] = ()
) -> Given:
    """The training table comes first, then those named, and then the holdout if there is one."""
    joined, files = load_together(configs, frames, has_holdout=len(configs) > len(names) + 1)
    return _taken_apart(joined, files, names)


def _taken_apart(joined: Dataset, files: Ints, names: Sequence[str]) -> Given:
    """`files` has each row's table: 0 trains, then come those named, and the last is held out."""
    train, held = files == 0, files > len(names)
    known = np.unique(joined.labels[train])
    unseen = np.setdiff1d(joined.labels[held], known)
    notes = list(_holdout_notes(joined, known, unseen, joined.labels[held]))
    places = np.zeros(len(joined.classes), int)
    order = np.concatenate([known, unseen])
    places[order] = np.arange(len(order))

    tables = {}
    for place, name in enumerate(names, 1):
        notes += _table_notes(joined, name, train, files == place, known)
        tables[name] = GeneratedRows(
            joined.values[files == place], places[joined.labels[files == place]]
        )
    real = train | held
    scored = replace(
        joined,
        values=joined.values[real],
        labels=places[joined.labels[real]],
        classes=tuple(joined.classes[label] for label in order),
        groups=None
        if joined.groups is None
        else np.unique(joined.groups[real], return_inverse=True)[1],
        fixed_holdout=np.flatnonzero(held[real]) if held.any() else None,
    )
    labels = np.where(scored.labels < len(known), scored.labels, 0)
    trained = replace(scored, labels=labels, classes=scored.classes[: len(known)])
    return Given(scored, trained, tables, notes)


def _classes(dataset: Dataset, labels: Ints) -> str:
    return named("class", [dataset.classes[label] for label in labels])


def _holdout_notes(dataset: Dataset, known: Ints, unseen: Ints, held: Ints) -> Iterator[str]:
    if len(known) < 2:
        raise UserError(f"the training table has only the {_classes(dataset, known)}.")
    if len(unseen) and len(unscored := np.setdiff1d(known, held)):
        raise UserError(
            f"the holdout has {_classes(dataset, unseen)} and the training table has "
            f"{_classes(dataset, unscored)}, which the other lacks. Spell the labels alike, or "
            "set `relabel`."
        )
    if len(unseen):
        yield f"Only the holdout has {_classes(dataset, unseen)}, which every arm gets wrong."


def _table_notes(
    dataset: Dataset, name: str, train: np.ndarray, own: np.ndarray, known: Ints
) -> Iterator[str]:
    if len(unknown := np.setdiff1d(dataset.labels[own], known)):
        raise UserError(
            f'"{name}" has {_classes(dataset, unknown)}, which the training table lacks. Spell '
            "the labels alike, or set `relabel`."
        )
    if len(lacking := np.setdiff1d(known, dataset.labels[own])):
        which = _classes(dataset, lacking)
        yield f'"{name}" has no row of {which}, so it is judged for adding only.'
    for column, categories in dataset.categories.items():
        codes = np.setdiff1d(dataset.values[own, column], dataset.values[train, column])
        if invented := [categories[int(code)] for code in codes[~np.isnan(codes)]]:
            yield (
                f'In "{dataset.columns[column]}", "{name}" has {listing(invented)}, which no '
                "training row has. Those cells count as no category."
            )
    # In a column that is empty in some training row, an empty cell is information.
    empty = np.isnan(dataset.values[:, dataset.gaps])
    gaps = empty[own].sum(axis=0) * ~empty[train].any(axis=0)
    if columns := [dataset.columns[dataset.gaps[at]] for at in np.flatnonzero(gaps)]:
        yield (
            f'The empty cells of "{name}" ({gaps.sum():,}, in {named("column", columns)}) were '
            "filled from the training table."
        )
