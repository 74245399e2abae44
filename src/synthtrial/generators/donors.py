"""What the generators that grow trees share: rows as ranks, and draws from the rows of a leaf."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from synthtrial.base.arrays import Floats, Ints

_LEVELS = 256  # a tree sorts ties quickly, and finer steps than these seldom move a split


def ranked(rows: Floats) -> Floats:
    """Each cell's place in its column, from 0 to 1, and -0.5 if it is empty.

    Trees work in float32, which would merge timestamps. Ranks keep the order of any numbers.
    """
    places = pd.DataFrame(rows).rank(pct=True).fillna(-0.5).to_numpy()
    return ((places * _LEVELS).round() / _LEVELS).astype(np.float32)


def grown(tree: Any, rows: Floats, target: Any, weights: Floats | None = None) -> Any:
    """Fit without scikit-learn's checks, which take longer than a small tree does."""
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return tree.fit(rows, target, sample_weight=weights, check_input=False)


class Leaves:
    """The rows in each leaf. `of_rows` has a leaf for each row, or a line of them for each tree."""

    def __init__(self, of_rows: Ints) -> None:
        self.sizes = np.bincount(of_rows.ravel())
        self.members = of_rows.ravel().argsort(kind="stable") % of_rows.shape[-1]
        self._starts = self.sizes.cumsum() - self.sizes

    def donors(self, leaves: Ints, rng: np.random.Generator) -> Ints:
        """A random row from each of these leaves."""
        return self.members[self._starts[leaves] + rng.integers(self.sizes[leaves])]
