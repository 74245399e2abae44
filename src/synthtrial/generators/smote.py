"""SMOTE, for any number of rows in any class.

It draws from the same distribution as imbalanced-learn's, but finds neighbours only for the rows
that it starts from, so its time is not quadratic in the size of a class.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors

from synthtrial.base.arrays import Floats
from synthtrial.generators.per_class import ClassGenerator, check_count


@dataclass(eq=False)
class SmoteGenerator(ClassGenerator):
    """Draws points between a row and one of its `k_neighbors` nearest rows of the same class."""

    k_neighbors: int = 5

    def check_params(self) -> None:
        check_count("k_neighbors", self.k_neighbors)

    def remark(self, size: int) -> str | None:
        if size == 1:
            return "repeated the only row"
        return (
            f"lowered k from {self.k_neighbors} to {size - 1}" if size <= self.k_neighbors else None
        )

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        size = len(rows)
        if size == 1:
            return rows.repeat(count, axis=0)
        starts = rng.integers(size, size=count)
        asked, places = np.unique(starts, return_inverse=True)
        k, shifted = min(self.k_neighbors, size - 1), rows - rows[0]  # keeps distances precise
        # A row's nearest row is itself, or one that equals it.
        nearest = NearestNeighbors().fit(shifted).kneighbors(shifted[asked], k + 1)[1][:, 1:]
        drawn = rows[starts]
        steps = rows[nearest[places, rng.integers(k, size=count)]] - drawn
        steps *= rng.random((count, 1))
        drawn += steps
        return drawn
