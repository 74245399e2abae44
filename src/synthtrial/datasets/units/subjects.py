"""Find the columns that name subjects, by their values as well as their names."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.column_kinds import ID_NAME, MANY_SUBJECTS, PERSON_NAME, tapers
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.sampling import sample
from synthtrial.datasets.units.exact_repeats import STRAYS
from synthtrial.datasets.units.neighbours import Scale

_CODE_NAME = re.compile(r"(?i)type|kind|categ|class|status|source|level|disposition")
_MANY_CODES = 20  # fewer values are categories, unless the name says that they are persons
_FEW_ROWS = 12  # for each value
_SCREEN = 200
_PAIRS = 500
_COLUMNS = 64


@dataclass(frozen=True)
class Identifiers:
    """Columns of identifiers that repeat. All are no features, and some name subjects."""

    repeating: list[int]
    subjects: list[int]


def identifiers(table: Table, values: Floats, labels: Ints, passed: set[int]) -> Identifiers:
    """`values` holds the rows that have a label. The `passed` columns have another part."""
    named = {
        column
        for column, name in enumerate(table.names)
        if PERSON_NAME.fullmatch(name) or (ID_NAME.fullmatch(name) and not _CODE_NAME.search(name))
    }
    candidates = (named | set(table.words) | _may_be_numbered(values, labels)) - passed
    others = np.array(sorted(set(range(values.shape[1])) - passed - named), dtype=int)
    repeating, subjects = [], []
    for column in sorted(candidates):
        cells = values[:, column]
        rows = np.flatnonzero(np.isfinite(cells))
        if len(rows) < len(cells) / 2 or (cells[rows] % 1).any():
            continue
        own = _Repeats(values, labels, column, rows, others[others != column])
        if own.sizes[own.sizes > 1].sum() < STRAYS * len(cells):
            continue
        if _names_subjects(own, table.names[column], column in named, column in table.words):
            subjects.append(column)
        elif column in named and _is_identifier(own):
            repeating.append(column)
    # A column that is named as an identifier needs no rival from one that only looks like it.
    return Identifiers(repeating + subjects, [c for c in subjects if c in named] or subjects)


def _names_subjects(own: "_Repeats", name: str, is_named: bool, is_text: bool) -> bool:
    count = len(own.sizes)
    if PERSON_NAME.fullmatch(name):
        if not (is_text or ID_NAME.fullmatch(name)) and own.is_count:
            return False
        return count >= MANY_SUBJECTS or (count >= MANY_SUBJECTS / 2 and own.rows_are_alike)
    if count < _MANY_CODES or own.is_count:
        return False
    if is_named:
        return own.label_agreement > 0.3 or own.rows_are_alike
    if own.label_agreement < 0.9:
        return False
    if is_text:
        return own.sizes.mean() <= _FEW_ROWS or own.rows_are_alike
    even_runs = np.ptp(own.sizes) == 0 and np.count_nonzero(np.diff(own.cells)) < count
    return bool(np.ptp(own.cells) < count / 0.9 and (even_runs or own.rows_are_alike))


def _is_identifier(own: "_Repeats") -> bool:
    return len(own.sizes) >= _MANY_CODES and own.sizes.mean() <= _FEW_ROWS and not own.is_count


def _may_be_numbered(values: Floats, labels: Ints) -> set[int]:
    """Columns of whole numbers in which, among a few rows, equal numbers have one label."""
    rows = sample(np.arange(len(values)), _SCREEN, np.random.default_rng(0))
    with np.errstate(invalid="ignore"):
        columns = np.flatnonzero((values[rows[:8]] % 1 == 0).all(axis=0))
    cells = values[np.ix_(rows, columns)].T
    order = cells.argsort(axis=1)
    ordered = np.take_along_axis(cells, order, axis=1)
    tied, changed = ordered[:, 1:] == ordered[:, :-1], np.diff(labels[rows][order], axis=1) != 0
    possible = (tied & changed).sum(axis=1) <= 0.05 * tied.sum(axis=1)
    possible &= (~tied).sum(axis=1) >= _MANY_CODES - 1
    return set(columns[possible & ~(ordered[:, -1] > ordered[:, 0] + len(values))].tolist())


class _Repeats:
    """One column's values, and what the rows that share a value have in common."""

    def __init__(self, values: Floats, labels: Ints, column: int, rows: Ints, others: Ints) -> None:
        self.values, self.labels, self.others = values, labels, others
        self.cells, self.rows = values[rows, column], rows
        self.sizes = np.unique(self.cells, return_counts=True)[1]

    @cached_property
    def is_count(self) -> bool:
        """A count has one very common value, or frequencies that rise and fall smoothly."""
        common = self.sizes.max() > max(0.3 * self.sizes.sum(), 2 * self.sizes.mean())
        return bool(common or (len(self.sizes) <= 3 * _MANY_CODES and tapers(self.sizes)))

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        """Pairs of rows with one value, and pairs of rows with neighbouring values."""
        shuffled = np.random.default_rng(0).permutation(len(self.rows))
        order = self.rows[shuffled[np.argsort(self.cells[shuffled], stable=True)]]
        ends = np.cumsum(self.sizes)
        inner = np.delete(np.arange(len(order)), ends - 1)
        places = np.arange(ends[-2] if len(ends) > 1 else 0)
        own = np.repeat(np.arange(len(ends)), self.sizes)[places]
        beyond = ends[own] + places % self.sizes[own + 1]
        return order[np.c_[inner, inner + 1]], order[np.c_[places, beyond]]

    @cached_property
    def label_agreement(self) -> float:
        """Cohen's kappa of the labels of rows with one value, or 0 if chance explains it."""
        pairs = self.labels[self._pairs[0]]
        chance = np.sum((np.bincount(self.labels) / len(self.labels)) ** 2)
        gain = np.mean(pairs[:, 0] == pairs[:, 1]) - chance
        shown = gain > 4 * np.sqrt(chance * (1 - chance) / len(pairs))
        return float(gain / (1 - chance)) if shown else 0.0

    @cached_property
    def rows_are_alike(self) -> bool:
        """Whether rows with one value are nearer than a smooth trend or the label makes them."""
        rng = np.random.default_rng(0)
        columns = sample(self.others, _COLUMNS, rng)
        distances = []
        for pairs in self._pairs:
            one_class = self.labels[pairs[:, 0]] == self.labels[pairs[:, 1]]
            taken = pairs[sample(np.flatnonzero(one_class), _PAIRS, rng)]
            if len(taken) < MANY_SUBJECTS or not len(columns):
                return False
            distances.append(self.values[np.ix_(taken.ravel(), columns)])
        cells = np.concatenate(distances)
        cells[np.isinf(cells)] = np.nan
        rows = np.arange(len(cells))
        points = np.arcsinh(Scale.of(cells, rows).points(cells, rows))
        apart = abs(points[::2] - points[1::2]).sum(axis=1)
        same, other = np.split(apart, [len(distances[0]) // 2])
        error = np.sqrt(same.var() / len(same) + other.var() / len(other))
        return bool(other.mean() - same.mean() > max(other.mean() / 5, 3 * error))
