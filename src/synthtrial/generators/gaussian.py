"""Draws from each class's normal distribution: its mean and its covariance, with no ridge.

A draw is mean + coefficients @ factor, where factor.T @ factor is the covariance. Unless a class
has many more rows than columns, its centred rows are the factor, so no covariance is ever formed.
Otherwise the factor comes from the symmetric root of the correlation matrix. Both change smoothly
with the data, keep draws in the rows' affine span and keep a constant column exactly constant.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.sampling import narrowed
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import GeneratedRows, Generation
from synthtrial.generators.per_class import ClassGenerator

TALL = 2  # rows per column above which a square factor is the cheaper one


class GaussianGenerator(ClassGenerator):
    """Samples each class from the normal distribution with that class's mean and covariance."""

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        return draw(rows, count, rng).expand(rows)

    def compact(
        self, training: TrainingRows, counts: Ints, rng: np.random.Generator
    ) -> Generation | None:
        if not training.encoding.is_plain:
            return None
        values, copies = training.dataset.values, 0
        for label, count in enumerate(counts.tolist()):
            own = training.positions[training.labels == label]
            # A continuous draw repeats a row only when its class has no spread at all.
            if (values[own[-1]] == values[own[0]]).all() and (values[own] == values[own[0]]).all():
                copies += count
        recipe = Recipe(counts, json.dumps(rng.bit_generator.state, default=np.ndarray.tolist))
        return Generation(recipe, int(counts.sum()), copies)


@dataclass(frozen=True)
class ClassDraws:
    """One class's draws. Without a `model`, the mean and the factor come from its training rows."""

    coefficients: Floats
    model: Floats | None  # the mean, stacked on a square factor

    def expand(self, rows: Floats) -> Floats:
        mean, factor = centred(rows) if self.model is None else (self.model[0], self.model[1:])
        return mean + self.coefficients @ factor


@dataclass(frozen=True)
class GaussianDraws:
    """Every class's draws, which are expanded to rows only on demand."""

    classes: list[ClassDraws]

    def in_full(self, training: TrainingRows) -> GeneratedRows:
        parts = [draws.expand(training.of_class(label)) for label, draws in enumerate(self.classes)]
        labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return GeneratedRows(np.vstack(parts), labels)

    def some(
        self, training: TrainingRows, columns: Ints, quota: int, rng: np.random.Generator
    ) -> GeneratedRows:
        """Draws are independent, so the first are a fair sample. Each column expands by itself."""
        few = [
            ClassDraws(c.coefficients[:quota], None if c.model is None else c.model[:, columns])
            for c in self.classes
        ]
        narrow = TrainingRows(narrowed(training.dataset, columns), training.positions)
        return GaussianDraws(few).in_full(narrow)

    @classmethod
    def of_arrays(cls, shapes: Ints, coefficients: Floats, models: Floats) -> "GaussianDraws":
        """As format 1 stored them."""
        parts = np.split(coefficients, np.cumsum(shapes[:-1, 0] * shapes[:-1, 1]))
        stored = iter(models)
        return cls(
            [
                ClassDraws(part.reshape(count, rank), next(stored) if has_model else None)
                for part, (count, rank, has_model) in zip(parts, shapes, strict=True)
            ]
        )


@dataclass
class Recipe:
    """What makes one trial's draws. Making them costs less than storing and reading them would."""

    counts: Ints
    state: str  # of the random stream, as JSON
    _draws: GaussianDraws | None = None

    def draws(self, training: TrainingRows) -> GaussianDraws:
        if self._draws is None:
            state, counts = json.loads(self.state), enumerate(self.counts.tolist())
            rng = np.random.Generator(getattr(np.random, state["bit_generator"])())
            rng.bit_generator.state = state
            self._draws = GaussianDraws([draw(training.of_class(c), n, rng) for c, n in counts])
        return self._draws

    def in_full(self, training: TrainingRows) -> GeneratedRows:
        return self.draws(training).in_full(training)

    def some(
        self, training: TrainingRows, columns: Ints, quota: int, rng: np.random.Generator
    ) -> GeneratedRows:
        return self.draws(training).some(training, columns, quota, rng)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"recipe": np.array([json.dumps([self.counts.tolist(), self.state]).encode()])}


def from_arrays(arrays: dict[str, Any]) -> Any:
    """Undo `arrays`, for any form of generated rows."""
    if "recipe" in arrays:
        counts, state = json.loads(arrays["recipe"][0])
        return Recipe(np.array(counts), state)
    return GeneratedRows(**arrays) if "values" in arrays else GaussianDraws.of_arrays(**arrays)


def draw(rows: Floats, count: int, rng: np.random.Generator) -> ClassDraws:
    model = None
    if len(rows) > TALL * rows.shape[1]:
        mean, factor = centred(rows)
        model = np.vstack([mean, _square_factor(factor)])
    rank = len(rows) if model is None else rows.shape[1]
    return ClassDraws(rng.standard_normal((count, rank), dtype=np.float32), model)


def centred(rows: Floats) -> tuple[Floats, Floats]:
    """The mean, and the deviations from it scaled to be a factor of the covariance."""
    deviations = rows - rows[0]  # exactly 0 in a constant column, which a plain mean would not give
    shift = deviations.mean(axis=0)
    deviations -= shift
    deviations *= factor_scale(len(rows))
    return rows[0] + shift, deviations


def factor_scale(rows: int) -> float:
    return max(rows - 1, 1) ** -0.5


def _square_factor(factor: Floats) -> Floats:
    covariance = factor.T @ factor
    spread = np.sqrt(covariance.diagonal())
    divisor = np.where(spread > 0, spread, 1.0)
    values, vectors = np.linalg.eigh(covariance / divisor / divisor[:, None])
    values[values < len(values) * np.finfo(float).eps * values[-1]] = 0.0
    return (vectors * np.sqrt(values)) @ vectors.T * spread
