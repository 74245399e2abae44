"""Normal draws whose correlations are shrunk towards zero.

The covariance is (1 - s) S + s diag(S), so a draw is the sum of a draw with covariance S and of
independent noise in each column, and no covariance is formed. By default s is Ledoit and Wolf's
estimate for the standardized columns, as scikit-learn's `ledoit_wolf_shrinkage` gives it.
"""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.generators.gaussian import centred
from synthtrial.generators.per_class import ClassGenerator, check_between
from synthtrial.generators.spread import normal_noise, standardized


@dataclass(eq=False)
class ShrunkGaussianGenerator(ClassGenerator):
    """`shrinkage` runs from 0, the class's own covariance, to 1, independent columns."""

    shrinkage: float | None = None

    def check_params(self) -> None:
        check_between("shrinkage", self.shrinkage, 0, 1)

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        scores, spread = standardized(rows)
        share = ledoit_wolf(scores) if self.shrinkage is None else self.shrinkage
        drawn = normal_noise(rows, count, rng)
        drawn *= np.sqrt(1 - share)
        drawn += rng.standard_normal(drawn.shape, np.float32) * (np.sqrt(share) * spread)
        drawn += centred(rows)[0]
        return drawn


def ledoit_wolf(scores: Floats) -> float:
    """The sampling error of the covariance over its distance from a multiple of the identity."""
    n, columns = scores.shape
    if columns < 2:
        return 0.0
    gram = scores @ scores.T if n < columns else scores.T @ scores  # their norms are equal
    lengths = np.einsum("ij,ij->i", scores, scores)
    squared_norm = np.vdot(gram, gram) / n**2
    error = (lengths @ lengths / n - squared_norm) / n
    distance = squared_norm - lengths.mean() ** 2 / columns
    return float(np.clip(error / distance, 0, 1)) if distance > 0 else 1.0
