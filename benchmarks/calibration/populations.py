"""Sources of fresh datasets. Every row is drawn independently, so class counts fall by chance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Sample:
    values: Floats
    labels: Ints
    groups: Ints | None = None
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)


Population = Callable[[np.random.Generator, int], Sample]


def shifted(
    shares: tuple[float, ...], columns: int, distance: float, shape: str = "normal"
) -> Population:
    """Classes whose means lie `distance` apart; at 0 the labels are pure noise."""

    def draw(rng: np.random.Generator, rows: int) -> Sample:
        labels = rng.choice(len(shares), rows, p=shares)
        size = (rows, columns)
        values = rng.standard_t(2.5, size) if shape == "heavy" else rng.standard_normal(size)
        values[np.arange(rows), labels] += distance / np.sqrt(2)
        return Sample(np.exp(values) if shape == "skewed" else values, labels)

    return draw


def rings(rng: np.random.Generator, rows: int) -> Sample:
    """A class inside another, which a Gaussian generator describes badly."""
    labels = rng.choice(2, rows, p=(0.6, 0.4))
    values = rng.standard_normal((rows, 3))
    radius = 1 + labels + 0.45 * rng.standard_normal(rows)
    return Sample(values * (radius / np.linalg.norm(values, axis=1))[:, np.newaxis], labels)


def with_categories(numbers: Population, columns: int, levels: int) -> Population:
    """The first columns of another population, cut into categories in no useful order."""
    names, order = tuple("abcdefgh"[:levels]), np.roll(np.arange(levels), 1)[::-1]

    def draw(rng: np.random.Generator, rows: int) -> Sample:
        sample = numbers(rng, rows)
        cuts = np.linspace(-1, 1.5, levels - 1)
        sample.values[:, :columns] = order[np.digitize(sample.values[:, :columns], cuts)]
        return Sample(sample.values, sample.labels, None, dict.fromkeys(range(columns), names))

    return draw


def subjects(mean_size: int, distance: float, *, one_label: bool) -> Population:
    """Groups of uneven size whose rows share an offset, and with `one_label` also their class."""

    def draw(rng: np.random.Generator, rows: int) -> Sample:
        count = rows // mean_size
        groups = np.repeat(np.arange(count), 1 + rng.poisson(mean_size - 1, count))
        leaning = rng.integers(2, size=count) if one_label else rng.beta(2, 3, count)
        labels = (rng.random(len(groups)) < leaning[groups]).astype(int)
        values = rng.standard_normal((count, 6))[groups] + rng.normal(0, 0.6, (len(groups), 6))
        values[:, 0] += distance * labels
        return Sample(values, labels, groups)

    return draw


def table(source: str | Path) -> Population:
    """Rows drawn with replacement from a large real table."""

    def draw(rng: np.random.Generator, rows: int) -> Sample:
        values, labels = _read(source)
        chosen = rng.integers(len(labels), size=rows)
        return Sample(values[chosen], labels[chosen])

    return draw


@cache
def _read(source: str | Path) -> tuple[Floats, Ints]:
    if isinstance(source, Path):
        features = pd.read_parquet(source)
        label = features.pop("label")
    else:
        import statsmodels.datasets

        survey = getattr(statsmodels.datasets, source).load_pandas()
        features, label = survey.exog, survey.endog > 0
    return features.select_dtypes("number").to_numpy(float), pd.factorize(label, sort=True)[0]
