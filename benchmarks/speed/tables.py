"""The tables to time on: a user's own where a folder has them, else stand-ins of their shape."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.mixed_table import mixed_table


class Shape(NamedTuple):
    rows: int
    columns: int
    classes: int
    gap: float  # between class means, in standard deviations


SHAPES = {
    "fisheriris": Shape(150, 4, 3, 5),
    "ionosphere": Shape(351, 34, 2, 2.5),
    "arcene": Shape(200, 10_000, 2, 2),
    "hydraulic_pump_flow": Shape(2205, 600, 2, 5),
    "mnist_5k": Shape(5000, 784, 10, 5),
    "letter": Shape(20_000, 16, 26, 4.5),
    "shuttle": Shape(58_000, 9, 7, 5),
    "spambase": Shape(4601, 57, 2, 3),
    "vehicle": Shape(846, 18, 4, 2.5),
    "dry_bean": Shape(13_611, 16, 7, 5),
    "spectra": Shape(200, 4000, 2, 3),
    "images": Shape(5000, 784, 10, 5),
}


def simulate(shape: Shape, seed: int) -> pd.DataFrame:
    """Skewed, correlated columns on unlike scales, driven by at most 40 hidden factors."""
    rng = np.random.default_rng(seed)
    factors = min(shape.columns, 40)
    labels = rng.permutation(shape.rows) % shape.classes
    means = rng.normal(size=(shape.classes, factors)) * shape.gap / np.sqrt(2 * factors)
    hidden = means[labels] + rng.normal(size=(shape.rows, factors))
    values = hidden @ rng.normal(size=(factors, shape.columns)) / np.sqrt(factors)
    values += 0.3 * rng.normal(size=values.shape)
    values = np.exp(0.25 * values) * 10 ** rng.uniform(-1, 3, shape.columns)
    table = pd.DataFrame(values, columns=[f"x{column}" for column in range(shape.columns)])
    return pd.concat([table, pd.Series(labels, name="label")], axis=1)


class Tables:
    def __init__(self, scratch: Path, own: Path | None) -> None:
        self.scratch = scratch
        self._own = {path.stem: path.absolute() for path in own.rglob("*.parquet")} if own else {}

    def path(self, name: str, shape: Shape | None = None) -> Path:
        if shape is None and name in self._own:
            return self._own[name]
        path = self.scratch / f"{name}.parquet"
        if not path.exists():
            simulate(shape or SHAPES[name], zlib.crc32(name.encode())).to_parquet(path)
        return path

    def mixed(self, name: str, rows: int) -> Path:
        """A table of numbers and categories."""
        if name in self._own:
            return self._own[name]
        mixed_table(rows, 0).to_parquet(path := self.scratch / f"{name}.parquet")
        return path

    def origin(self, paths: list[Path]) -> str:
        return f"{sum(path in self._own.values() for path in paths)} of {len(paths)} tables real"


def arrays(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    X = np.ascontiguousarray(table.drop(columns="label").to_numpy(float))
    return X, np.unique(table["label"], return_inverse=True)[1]
