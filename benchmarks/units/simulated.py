"""Simulated tables: independent rows of awkward shapes, and noise with dependent rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from synthtrial.base.arrays import Floats


def _mixed(rng: Generator, rows: int, columns: int) -> Floats:
    """Correlated normal columns."""
    hidden = rng.normal(size=(rows, max(1, columns // 4)))
    loaded = hidden @ rng.normal(size=(hidden.shape[1], columns))
    return loaded / loaded.std(axis=0) + rng.uniform(0.1, 1) * rng.normal(size=(rows, columns))


def _one_hot(rng: Generator, rows: int, columns: int) -> Floats:
    levels = rng.integers(2, 7, min(columns, 6))
    return np.hstack([np.eye(count)[rng.integers(0, count, rows)] for count in levels])


def _clusters(rng: Generator, rows: int, columns: int) -> Floats:
    centres = rng.normal(size=(rng.integers(2, 13), columns))
    weights = rng.dirichlet(np.full(len(centres), 2))
    own = rng.choice(len(centres), rows, p=weights)
    widths = rng.uniform(0.03, 0.5, len(centres))[own, None]
    return centres[own] + widths * rng.normal(size=(rows, columns))


def _strata(rng: Generator, rows: int, columns: int) -> Floats:
    return np.c_[rng.integers(0, 2, (rows, columns)), rng.normal(size=(rows, 2))]


INDEPENDENT: dict[str, Callable[[Generator, int, int], Floats]] = {
    "normal": _mixed,
    "coarse: rounded": lambda *given: _mixed(*given).round(given[0].integers(0, 2)),
    "coarse: yes or no": lambda *given: _mixed(*given) > given[0].uniform(0, 1.5),
    "coarse: ratings": lambda *given: _mixed(*given).round().clip(-2, 2),
    "coarse: one-hot": _one_hot,
    "coarse: flags and two measures": _strata,
    "skewed: log-normal": lambda *given: np.exp(1.5 * _mixed(*given)),
    "skewed: counts": lambda *given: given[0].poisson(np.exp(_mixed(*given) - 1)),
    "skewed: mostly zero": lambda *given: np.maximum(_mixed(*given) - 1.2, 0).round(2),
    "skewed: Cauchy": lambda rng, *shape: rng.standard_cauchy(shape),
    "clustered": _clusters,
    "clustered, rounded": lambda *given: _clusters(*given).round(1),
}


def independent(kind: str, rng: Generator) -> pd.DataFrame:
    """Of a random size. The label follows the first column, with noise."""
    rows, columns = rng.choice([60, 150, 400, 1000, 3000]), rng.choice([2, 3, 5, 10, 20, 50])
    values = INDEPENDENT[kind](rng, rows, columns).astype(float)
    score = values[:, 0] / (values[:, 0].std() or 1) + rng.normal(size=rows)
    return _frame(values, score > np.quantile(score, rng.uniform(0.5, 0.8)))


def repeated(rng: Generator, copies: int) -> pd.DataFrame:
    table = _frame(rng.normal(size=(100, 6)).round(2), rng.permutation(100) % 2)
    return table.iloc[rng.permutation(100 * copies) % 100].reset_index(drop=True)


def oversampled(rng: Generator, interpolate: bool, digits: int = 6) -> pd.DataFrame:
    """A class of 40 rows brought to the other's 160, by repeats or as SMOTE does."""
    values = rng.normal(size=(200, rng.choice([10, 30])))
    rare, parents = values[:40], rng.integers(0, 40, 120)
    near = np.linalg.norm(rare[:, None] - rare, axis=2).argsort(axis=1)
    steps = rare[near[parents, rng.integers(1, 6, 120)]] - rare[parents]
    made = rare[parents] + interpolate * rng.random((120, 1)) * steps
    return _frame(np.r_[made, values].round(digits), np.arange(320) < 160)


def subjects(rng: Generator, noise: float, columns: int = 10, named: bool = False) -> pd.DataFrame:
    """60 subjects of 8 rows. `noise` is the spread within a subject over that between them."""
    own = rng.permutation(480) % 60
    values = rng.normal(size=(60, columns))[own] + noise * rng.normal(size=(480, columns))
    table = _frame(values, (rng.permutation(60) % 2)[own])
    return table.assign(patient_id=own + 100) if named else table


def drifting(rng: Generator, noise: float) -> pd.DataFrame:
    """Sensors that wander for 48 hours, with a label at random for each hour."""
    walk = rng.normal(0, 0.1, (720, 6)).cumsum(axis=0)
    table = _frame(walk + rng.normal(0, noise, walk.shape), rng.integers(0, 2, 48).repeat(15))
    return table.assign(time=pd.date_range("2024-03-01", periods=720, freq="4min").astype(str))


DEPENDENT: dict[str, Callable[[Generator], pd.DataFrame]] = {
    "each row twice": partial(repeated, copies=2),
    "each row four times": partial(repeated, copies=4),
    "random oversampling": partial(oversampled, interpolate=False),
    "SMOTE": partial(oversampled, interpolate=True),
    "SMOTE, rounded to 0.1": partial(oversampled, interpolate=True, digits=1),
    **{f"subjects, noise {s}": partial(subjects, noise=s) for s in (0.01, 0.1, 0.3, 0.5, 0.6, 0.8)},
    "subjects, noise 0.1, 4 columns": partial(subjects, noise=0.1, columns=4),
    "subjects, noise 0.7, 40 columns": partial(subjects, noise=0.7, columns=40),
    **{f"named subjects, noise {s}": partial(subjects, noise=s, named=True) for s in (0.1, 1)},
    **{f"drift, noise {s}": partial(drifting, noise=s) for s in (0.05, 0.5)},
}


def _frame(values: Floats, labels: np.ndarray) -> pd.DataFrame:
    names = [f"x{place}" for place in range(1, values.shape[1] + 1)]
    return pd.DataFrame(values, columns=names).assign(label=np.where(labels, "p", "q"))
