"""Sequential minimal optimization of the SVM dual on a given Gram matrix.

Each step moves the pair of multipliers chosen by the second-order rule of Fan, Chen and Lin (2005).
It stops, as libsvm does, when the largest KKT violation is within the tolerance.

Throughout, `gradient[i]` is row i's score without the intercept, minus its sign, and
`costs[i]` is the upper bound of its multiplier.
"""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.svm.compiled import compiled, inner, rank

_FAR = 1e12
_FLATTEST = 1e-12


@compiled
def solve_dual(
    gram: Floats,
    signs: Floats,
    alpha: Floats,
    gradient: Floats,
    costs: Floats,
    tolerance: float,
    max_steps: int,
) -> int:
    """Update `alpha` and `gradient` in place. Return the steps taken, or -1 if they ran out."""
    size = len(signs)
    # The search runs in float32, like the Gram matrix. A multiplier that cannot move one way is
    # pushed out of that search by a large offset, which keeps the loops free of branches.
    no_rise, no_fall = np.empty(size, np.float32), np.empty(size, np.float32)
    slopes, diagonal = np.empty(size, np.float32), np.empty(size, np.float32)
    ranks = np.empty(size, np.int32)
    level = intercept(signs, alpha, gradient, costs)
    for t in range(size):
        slopes[t], diagonal[t] = gradient[t] + level, gram[t, t]
        no_rise[t], no_fall[t] = _blocked(signs[t], alpha[t], costs[t])
    i = j = size - 1
    move, steps, flattest = 0.0, 0, np.float32(_FLATTEST)
    while True:
        moved, best = np.float32(move), rank(-np.inf)
        for t in range(size):
            slopes[t] += moved * (gram[i, t] - gram[j, t])
            ranks[t] = rank(-(slopes[t] + no_rise[t]))
            best = max(best, ranks[t])
        i = _position(ranks, best)
        lowest, own = slopes[i], diagonal[i]
        best = violation = rank(0.0)
        for t in range(size):
            slope = slopes[t] - no_fall[t] - lowest
            curvature = own + diagonal[t] - gram[i, t] - gram[i, t]
            ranks[t] = rank(slope * abs(slope) / max(curvature, flattest))
            best, violation = max(best, ranks[t]), max(violation, rank(slope))
        converged = violation <= rank(tolerance) or no_rise[i] > 0
        if converged or steps == max_steps:
            for t in range(size):
                gradient[t] = slopes[t] - level
            return steps if converged else -1
        j = _position(ranks, best)
        end_i, end_j = (costs[i] if signs[i] > 0 else 0.0), (0.0 if signs[j] > 0 else costs[j])
        room_i, room_j = abs(end_i - alpha[i]), abs(end_j - alpha[j])
        curvature = max(own + diagonal[j] - gram[i, j] - gram[i, j], flattest)
        move = min((slopes[j] - lowest) / curvature, room_i, room_j)
        alpha[i] = end_i if move == room_i else alpha[i] + signs[i] * move
        alpha[j] = end_j if move == room_j else alpha[j] - signs[j] * move
        no_rise[i], no_fall[i] = _blocked(signs[i], alpha[i], costs[i])
        no_rise[j], no_fall[j] = _blocked(signs[j], alpha[j], costs[j])
        steps += 1


@compiled
def intercept(signs: Floats, alpha: Floats, gradient: Floats, costs: Floats) -> float:
    """The middle of the range of intercepts that the KKT conditions allow."""
    lowest, highest = gradient_range(signs, alpha, gradient, costs)
    return -0.5 * (lowest + highest)


@compiled
def gradient_range(
    signs: Floats, alpha: Floats, gradient: Floats, costs: Floats
) -> tuple[float, float]:
    """The gradients of the most violating pair. The second minus the first is the KKT violation."""
    lowest, highest = _FAR, -_FAR
    for t in range(len(signs)):
        no_rise, no_fall = _blocked(signs[t], alpha[t], costs[t])
        lowest = min(lowest, gradient[t] + no_rise)
        highest = max(highest, gradient[t] - no_fall)
    return lowest, highest


@inner
def _blocked(sign: float, alpha: float, cost: float) -> tuple[float, float]:
    """Offsets that mark whether sign * alpha is at its upper, and at its lower, bound."""
    full, empty = (_FAR if alpha >= cost else 0.0), (_FAR if alpha <= 0.0 else 0.0)
    return (full, empty) if sign > 0 else (empty, full)


@inner
def _position(ranks: Ints, wanted: np.int32) -> int:
    found = np.int32(0)
    for t in range(len(ranks)):
        found = max(found, np.int32(t) if ranks[t] == wanted else np.int32(0))
    return int(np.int64(np.uint32(found)))
