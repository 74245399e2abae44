"""Adversarial random forests (Watson and others, 2023), one for each class.

A forest learns to tell the rows from draws whose columns are independent. New draws then take
their columns independently within its leaves, and a new forest tries again. That stops when a
forest's out-of-bag accuracy is a coin's, or is no lower than the last one's.

A generated row comes from a random leaf of the last forest that made draws. The paper fits a
truncated normal distribution to each number in a leaf. Here it is a normal distribution of normal
scores, read off the class's sorted values as in the copula, so skewed columns keep their shape.
Categories, empty cells and values that many rows share keep their frequency in the leaf.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri
from sklearn.tree import DecisionTreeClassifier

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.seeding import integer_seed
from synthtrial.generators.copula import read_off
from synthtrial.generators.donors import Leaves, grown, ranked
from synthtrial.generators.per_class import ClassGenerator, check_count

_SHARED = 0.05  # the share of a class's rows at which a repeated value is drawn as it is


@dataclass(eq=False)
class ArfGenerator(ClassGenerator):
    """Up to `max_iter` forests follow the first. A leaf has at least `min_samples_leaf` rows."""

    INDICATORS = False
    FILLED = False

    n_estimators: int = 30
    min_samples_leaf: int = 5
    max_iter: int = 10

    def check_params(self) -> None:
        for name, value in self.get_params().items():
            check_count(name, value)

    def remark(self, size: int) -> str | None:
        return "drew each column by itself" if size < 2 * self.min_samples_leaf else None

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        of_rows = self._last_leaves(ranked(rows), rng)
        leaves, chosen = Leaves(of_rows), rng.choice(of_rows.ravel(), count)
        drawn = np.column_stack([cells[leaves.donors(chosen, rng)] for cells in rows.T])
        for column in np.delete(np.arange(rows.shape[1]), self._as_codes):
            _smooth(drawn[:, column], rows[:, column], of_rows, chosen, rng)
        return drawn

    def _last_leaves(self, real: Floats, rng: np.random.Generator) -> Ints:
        """Each row's leaf in each tree. No two trees share a leaf's number."""
        of_rows, last = np.zeros((1, len(real)), int), np.inf
        for attempt in range(1 + self.max_iter if len(real) >= 2 * self.min_samples_leaf else 0):
            leaves, chosen = Leaves(of_rows), rng.choice(of_rows.ravel(), len(real))
            made = np.column_stack([cells[leaves.donors(chosen, rng)] for cells in real.T])
            trees, accuracy = self._forest(np.vstack([real, made]), rng)
            if attempt and not 0.5 < accuracy < last:
                break
            nodes = np.cumsum([[0], *([tree.node_count] for tree in trees[:-1])], axis=0)
            of_rows = nodes + [_pruned_leaves(t, real, self.min_samples_leaf) for t in trees]
            last = accuracy
            if accuracy <= 0.5:
                break
        return of_rows

    def _forest(self, rows: Floats, rng: np.random.Generator) -> tuple[list[Any], float]:
        """Trees that tell the first half of the rows from the second, and their accuracy.

        `RandomForestClassifier` does the same, in several times as long for a small class.
        """
        rows, size = np.ascontiguousarray(rows), len(rows)
        is_made, votes, trees = np.arange(size) >= size // 2, np.zeros(size), []
        state = np.random.RandomState(integer_seed(rng))
        for _ in range(self.n_estimators):
            repeats = np.bincount(rng.integers(size, size=size), minlength=size).astype(float)
            model = DecisionTreeClassifier(
                max_features="sqrt", min_samples_leaf=self.min_samples_leaf, random_state=state
            )
            trees.append(grown(model, rows, is_made, repeats).tree_)
            votes[repeats == 0] += trees[-1].predict(rows[repeats == 0])[:, 1] - 0.5
        return trees, float(np.mean((votes > 0) == is_made))


def _pruned_leaves(tree: Any, real: Floats, least: int) -> Ints:
    """A split that leaves too few real rows on one side sends them all to the other."""
    sizes = np.bincount(tree.decision_path(real).indices, minlength=tree.node_count)
    left, right = sizes[tree.children_left], sizes[tree.children_right]
    lopsided = (tree.children_left >= 0) & (np.minimum(left, right) < least)
    tree.threshold[lopsided] = np.where(left >= right, np.inf, -np.inf)[lopsided]
    return tree.apply(real)


def _smooth(
    drawn: Floats, cells: Floats, of_rows: Ints, chosen: Ints, rng: np.random.Generator
) -> None:
    """Replace the donors' cells in one numeric column, but for empty cells and shared values."""
    values, repeats = np.unique(cells[~np.isnan(cells)], return_counts=True)
    values = values[repeats < max(2, _SHARED * len(cells))]
    own, redrawn = np.flatnonzero(np.isin(cells, values)), np.isin(drawn, values)
    if len(values) < 2 or not redrawn.any():
        return
    own = own[cells[own].argsort(kind="stable")]
    scores = np.tile(ndtri((np.arange(len(own)) + 0.5) / len(own)), len(of_rows))
    leaves, chosen = of_rows[:, own].ravel(), chosen[redrawn]
    size, total, squares = (np.bincount(leaves, scores**power)[chosen] for power in range(3))
    spread = np.sqrt((squares / size - (total / size) ** 2).clip(0))
    normal = rng.normal(total / size, spread)
    drawn[redrawn] = read_off(cells[own, None], normal[:, None])[:, 0]
