"""Sequential synthesis by trees, the default method of R's synthpop (Nowok and others, 2016).

Within a class, each column in turn gets a tree that predicts it from the earlier columns. A
generated row goes down that tree, and takes the cell of a random training row in its leaf.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.seeding import integer_seed
from synthtrial.generators.donors import Leaves, grown, ranked
from synthtrial.generators.per_class import ClassGenerator, check_count

_PREDICTORS = 50  # of more earlier columns, a tree gets the most correlated ones


@dataclass(eq=False)
class CartGenerator(ClassGenerator):
    """Every cell is one that its class has. A leaf holds at least `min_samples_leaf` rows."""

    INDICATORS = False
    FILLED = False

    min_samples_leaf: int = 5

    def check_params(self) -> None:
        check_count("min_samples_leaf", self.min_samples_leaf)

    def remark(self, size: int) -> str | None:
        return "drew each column by itself" if size < 2 * self.min_samples_leaf else None

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        ranks, state = (
            np.ascontiguousarray(ranked(rows).T),
            np.random.RandomState(integer_seed(rng)),
        )
        codes = {c: np.unique(rows[:, c], return_inverse=True)[1] for c in self._as_codes}
        scores = ranks - ranks.mean(axis=1, keepdims=True)
        scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-9)
        donors = rng.integers(len(rows), size=(rows.shape[1], count))
        for column in range(1, rows.shape[1]) if len(rows) >= 2 * self.min_samples_leaf else ():
            if not np.ptp(ranks[column]) and column not in codes:
                continue
            used = np.arange(column)
            if column > _PREDICTORS:
                used = np.argsort(-abs(scores[:column] @ scores[column]), kind="stable")
                used = used[:_PREDICTORS]
            target, real = codes.get(column, ranks[column]), ranks[used]
            for place, earlier in enumerate(used.tolist()):
                if earlier in codes:
                    real[place] = _in_order(codes[earlier], target)
            kind = DecisionTreeClassifier if column in codes else DecisionTreeRegressor
            tree = kind(min_samples_leaf=self.min_samples_leaf, random_state=state)
            nodes = grown(tree, real.T, target).tree_
            made = np.take_along_axis(real, donors[used], axis=1)
            donors[column] = Leaves(nodes.apply(real.T)).donors(nodes.apply(made.T), rng)
        return np.take_along_axis(rows, donors.T, axis=0)


def _in_order(codes: Ints, target: np.ndarray) -> Ints:
    """Categories renumbered so that those with like targets are neighbours, for a tree to cut.

    They go by their mean of a numeric target, or by the first principal component of their shares
    of a categorical one.
    """
    sizes = np.bincount(codes)
    if target.dtype.kind != "f":
        width = target.max() + 1
        table = np.bincount(codes * width + target, minlength=len(sizes) * width).reshape(-1, width)
        excess = table - np.outer(sizes, table.sum(axis=0)) / len(codes)
        axis = np.linalg.svd(excess / np.sqrt(sizes)[:, None], full_matrices=False)[2][0].round(9)
        target = (axis * np.sign(axis[abs(axis).argmax()]))[target]  # its sign is arbitrary
    return (np.bincount(codes, target) / sizes).round(9).argsort(kind="stable").argsort()[codes]
