"""A block's generated rows."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from synthtrial.generators.gaussian import ClassDraws
from synthtrial.generators.generated import GaussianDraws, Generated, GeneratedRows
from synthtrial.results.archive import open_archive, write_archive


def write_generated(
    path: str | Path, trials: Iterable[tuple[int, Generated]], provenance: Mapping[str, Any]
) -> None:
    arrays = (
        (f"{trial}/{name}", array)
        for trial, rows in trials
        for name, array in _arrays(rows).items()
    )
    write_archive(path, arrays, provenance)


def read_generated(path: str | Path, trials: Iterable[int]) -> Iterator[Generated]:
    with open_archive(path) as archive:
        names = set(archive.files)
        for trial in trials:
            if f"{trial}/values" in names:
                yield GeneratedRows(archive[f"{trial}/values"], archive[f"{trial}/labels"])
            else:
                parts = (
                    archive[f"{trial}/{name}"] for name in ("shapes", "coefficients", "models")
                )
                yield _draws(*parts)


def _arrays(rows: Generated) -> dict[str, np.ndarray]:
    if isinstance(rows, GeneratedRows):
        return vars(rows)
    return {
        "shapes": np.array([(*c.coefficients.shape, c.model is not None) for c in rows.classes]),
        "coefficients": np.concatenate([c.coefficients.ravel() for c in rows.classes]),
        "models": np.array([c.model for c in rows.classes if c.model is not None]),
    }


def _draws(shapes: np.ndarray, coefficients: np.ndarray, models: np.ndarray) -> GaussianDraws:
    parts = np.split(coefficients, np.cumsum(shapes[:-1, 0] * shapes[:-1, 1]))
    stored = iter(models)
    return GaussianDraws(
        [
            ClassDraws(part.reshape(count, rank), next(stored) if has_model else None)
            for part, (count, rank, has_model) in zip(parts, shapes, strict=True)
        ]
    )
