"""Small boosted trees for two classes: Newton steps on the log loss, over binned columns.

This is the method of scikit-learn's `HistGradientBoostingClassifier`, whose import takes longer
than all of fidelity. Each tree grows a level at a time, from one histogram for the whole level.
"""

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints

ROUNDS = 20
DEPTH = 3
RATE = 0.5
RIDGE = 1.0
_QUANTILES = 15


def binned(rows: Floats, fitted: int) -> Ints:
    """Bins at the quantiles of the first `fitted` rows, with empty cells in the last one.

    A quantile's own value is a bin too, so a tree can tell a whole number from one beside it.
    """
    places = ((np.arange(_QUANTILES) + 0.5) / _QUANTILES * fitted).astype(int)
    edges = np.sort(rows[:fitted], axis=0)[places]
    bins = np.zeros(rows.shape, np.uint8)
    for edge in edges:
        bins += rows > edge
        bins += rows >= edge
    bins[np.isnan(rows)] = 2 * _QUANTILES + 1
    return bins


def boosted_scores(bins: Ints, truth: Bools, weights: Floats) -> Floats:
    """Fit to the first rows, which `truth` labels, and give the log odds of the others."""
    fitted, columns, width = len(truth), bins.shape[1], int(bins.max()) + 1
    slots = bins[:fitted] + width * np.arange(columns)
    scores, every = np.zeros(len(bins)), np.arange(len(bins))
    for _ in range(ROUNDS):
        chance = 1 / (1 + np.exp(-scores[:fitted]))
        slope, curve = weights * (truth - chance), weights * chance * (1 - chance)
        repeated = [np.repeat(part, columns) for part in (slope, curve)]
        nodes = np.zeros(len(bins), int)
        for level in range(DEPTH):
            shape = (2**level, columns, width)
            places = (slots + columns * width * nodes[:fitted, None]).ravel()
            sums = (np.bincount(places, part, np.prod(shape)).reshape(shape) for part in repeated)
            column, cut = _best_cuts(*(each.cumsum(axis=2) for each in sums))
            nodes = 2 * nodes + (bins[every, column[nodes]] > cut[nodes])
        pull, mass = (np.bincount(nodes[:fitted], part, 2**DEPTH) for part in (slope, curve))
        scores += (RATE * pull / (mass + RIDGE))[nodes]
    return scores[fitted:]


def _best_cuts(pull: Floats, mass: Floats) -> tuple[Ints, Ints]:
    """For each node, from running sums over its bins. A cut after the last bin splits nothing."""
    gain = pull**2 / (mass + RIDGE) + (pull[..., -1:] - pull) ** 2 / (mass[..., -1:] - mass + RIDGE)
    return np.divmod(gain.reshape(len(gain), -1).argmax(axis=1), gain.shape[2])


def area_under_curve(low: Floats, low_weights: Floats, high: Floats, high_weights: Floats) -> float:
    """The chance that a `high` score exceeds a `low` one, with ties as half. Weights sum to 1."""
    order = low.argsort()
    below = np.append(0, low_weights[order].cumsum())
    sides = below[low[order].searchsorted(high)] + below[low[order].searchsorted(high, "right")]
    return float(np.clip(sides @ high_weights / 2, 0, 1))
