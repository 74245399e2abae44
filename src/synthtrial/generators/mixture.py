"""Draws from a mixture of normal distributions.

scikit-learn's `GaussianMixture` divides a class's rows into components, by their leading
principal components so that wide data costs little. Each component then gives draws with the mean
and covariance of its rows, in all columns, in proportion to its size.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.seeding import integer_seed
from synthtrial.generators.gaussian import draw
from synthtrial.generators.per_class import ClassGenerator, check_count
from synthtrial.generators.spread import standardized

_DIMENSIONS = 10
_ROWS_PER_COMPONENT = 5


@dataclass(eq=False)
class MixtureGenerator(ClassGenerator):
    """A class gets up to `components` normal distributions, and at most one for every five rows."""

    components: int = 3

    def check_params(self) -> None:
        check_count("components", self.components)

    def remark(self, size: int) -> str | None:
        used = self._components(size)
        return f"lowered `components` to {used}" if used < self.components else None

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        members = self._members(standardized(rows)[0], integer_seed(rng))
        chosen = members[rng.integers(len(rows), size=count)]
        drawn = np.empty((count, rows.shape[1]))
        for component, size in zip(*np.unique(chosen, return_counts=True), strict=True):
            own = rows[members == component]
            drawn[chosen == component] = draw(own, size, rng).expand(own)
        return drawn

    def _components(self, size: int) -> int:
        return min(self.components, max(1, size // _ROWS_PER_COMPONENT))

    def _members(self, scores: Floats, seed: int) -> Ints:
        components = self._components(len(scores))
        if components == 1 or not scores.size:
            return np.zeros(len(scores), int)
        if scores.shape[1] > _DIMENSIONS:
            scores = PCA(_DIMENSIONS, random_state=seed).fit_transform(scores)
        # Any division of the rows keeps the class's mean and covariance, converged or not.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return GaussianMixture(components, random_state=seed).fit_predict(scores)
