"""What the built-in generators share: a model for each class, fitted to numbers only."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.datasets.encoding import Encoding, gaps_of
from synthtrial.datasets.frames import to_coded, to_frame
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import Generation
from synthtrial.plugins.building import call

_EMPTY = -1  # the code of an empty cell, where categories stay codes


@dataclass(eq=False)
class ClassGenerator(ABC):
    """Subclasses see categories as indicator columns; a draw takes its largest indicator.

    They see empty cells as filled, with a flag for each column that has any.

    They are dataclasses whose fields are their parameters. That gives them scikit-learn's
    conventions without its import, which takes longer than a small study.
    """

    INDICATORS: ClassVar[bool] = True  # False for a generator that keeps whole numbers whole
    FILLED: ClassVar[bool] = True  # False for one that takes NaN in empty numeric cells

    @abstractmethod
    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        """`count` new rows like one class's `rows`."""

    def remark(self, size: int) -> str | None:
        """What the generator does differently for a class of `size` rows, if anything."""
        return None

    def check_params(self) -> None:  # noqa: B027
        """Refuse a bad parameter. As in scikit-learn, that happens when it is fitted."""

    def compact(
        self, training: TrainingRows, counts: Ints, rng: np.random.Generator
    ) -> Generation | None:
        """One trial's draws in a form smaller than their rows, if the generator has one."""
        return None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(call(type(self), self.get_params() | params).get_params())
        return self

    def fit(self, X: Any, y: Any) -> Self:
        values, self._categories = to_coded(X)
        labels = np.asarray(y)
        if values.ndim != 2 or labels.shape != values.shape[:1]:
            raise UserError(f"X has shape {values.shape} and y {labels.shape}: give a label a row.")
        if np.isinf(values).any():
            raise UserError("X has infinite cells. Replace them before fitting a generator.")
        self._columns = X.columns if isinstance(X, pd.DataFrame) else None
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return self.fit_coded(values, codes, len(self.classes_), self._categories)

    def sample(self, counts: Mapping[Any, int], rng: Any = None) -> tuple[Any, np.ndarray]:
        """`counts[label]` rows of each class, as a DataFrame if `fit` was given one."""
        if unknown := [label for label in counts if label not in self.classes_.tolist()]:
            raise UserError(f"the generator was fitted on no row of class {unknown[0]!r}.")
        sizes = [counts.get(label, 0) for label in self.classes_]
        values = self.sample_coded(sizes, np.random.default_rng(rng))
        labels = np.repeat(self.classes_, sizes)
        if self._columns is None:
            return values, labels
        return to_frame(values, self._columns, self._categories), labels

    def fit_coded(
        self, values: Floats, labels: Ints, classes: int, categorical: Iterable[int]
    ) -> Self:
        self.check_params()
        self._as_codes = [] if self.INDICATORS else list(categorical)
        if self._as_codes:
            values = values.copy()
            values[:, self._as_codes] = np.nan_to_num(values[:, self._as_codes], nan=_EMPTY)
        everything, indicated = np.arange(len(values)), categorical if self.INDICATORS else ()
        gaps = gaps_of(values) if self.FILLED else ()
        self._encoding = Encoding.fit(values, everything, indicated, gaps)
        expanded = self._encoding.expand(values)
        self._rows = [expanded[labels == label] for label in range(classes)]
        return self

    def sample_coded(self, sizes: Sequence[int], rng: np.random.Generator) -> Floats:
        """Each class's coded rows in turn."""
        parts = [
            self._with_whole_flags(rows, size, rng) if size else rows[:0]
            for rows, size in zip(self._rows, sizes, strict=True)
        ]
        values = self._encoding.collapse(np.vstack(parts))
        codes = values[:, self._as_codes]
        values[:, self._as_codes] = np.where(codes == _EMPTY, np.nan, codes)
        return values

    def _with_whole_flags(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        """The largest flags become 1, at the class's own rate. Rounding would lose rare gaps."""
        drawn = self.sample_class(rows, count, rng)
        for column in range(-len(self._encoding.flagged), 0):
            flags = drawn[:, column]
            empty = rng.binomial(count, rows[:, column].mean())
            empty = np.clip(empty, (flags == 1).sum(), (flags != 0).sum())
            drawn[:, column] = (-flags).argsort(kind="stable").argsort() < empty
        return drawn


def check_count(name: str, value: Any) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise UserError(f"`{name}` must be a whole number of 1 or more, not {value!r}.")


def check_between(name: str, value: Any, low: float, high: float) -> None:
    """None passes: it asks for a value chosen from the rows."""
    if value is not None and not (isinstance(value, Real) and low <= float(value) <= high):
        raise UserError(f"`{name}` must be a number from {low:g} to {high:g}, not {value!r}.")
