"""Many RBF SVMs on subsets of one training table, all from one kernel matrix."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.classifiers.svm.rbf import Kernel
from synthtrial.classifiers.svm.smo import intercept, solve_dual

_TOLERANCE = 1e-3
_MAX_STEPS = 10_000_000


@dataclass(frozen=True)
class SubsetSVMs:
    rows: Floats  # the whole training table
    weights: Floats  # models x training rows; zero outside a model's support vectors
    intercepts: Floats

    def predict(self, rows: Floats, models: Ints | slice = slice(None)) -> Bools:
        """Models x rows, true for the positive class."""
        training, new = (Kernel(own, 1 / rows.shape[1]) for own in (self.rows, rows))
        return (
            new.times(training, slice(None), self.weights[models].T) + self.intercepts[models]
        ).T > 0


def fit_subsets(rows: Floats, positive: Bools, subsets: Bools, cost: float) -> SubsetSVMs:
    """One SVM for each row of `subsets` (models x training rows, true where a row is kept)."""
    kernel, signs = (
        Kernel(rows, 1 / rows.shape[1]).square(slice(None)),
        np.where(positive, 1.0, -1.0),
    )
    weights, intercepts = np.zeros(subsets.shape), np.zeros(len(subsets))
    for model, subset in enumerate(subsets):
        (kept,) = subset.nonzero()
        gram = kernel.take(kept, axis=0).take(kept, axis=1)
        weights[model, kept], intercepts[model] = _fit(gram, signs[kept], float(cost))
    return SubsetSVMs(rows, weights, intercepts)


def _fit(gram: Floats, signs: Floats, cost: float) -> tuple[Floats, float]:
    alpha, gradient, balance = np.zeros(len(signs)), -signs, signs.sum()
    if abs(balance) == len(signs):  # one class, or no rows: a constant prediction
        return alpha, balance
    costs = np.full(len(signs), cost)
    if solve_dual(gram, signs, alpha, gradient, costs, _TOLERANCE, _MAX_STEPS) < 0:
        raise UserError("An attempt's SVM did not converge. Lower `cost` under `reuse`.")
    return alpha * signs, intercept(signs, alpha, gradient, costs)
