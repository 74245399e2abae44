"""A primal-dual interior-point method for the linear SVM (Ferris and Munson 2002).

It minimizes |w|^2 / 2 + costs @ shortfall, where each row's margin is 1 + surplus - shortfall.
Each of Mehrotra's predictor-corrector steps factors one (columns + 1)-square matrix, so the time
hardly depends on how much the classes overlap. It stops when the equations hold and every
complementarity product is so small that a row off the margin by the tolerance has no weight.
"""

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.classifiers.svm.compiled import compiled, inner

_MAX_STEPS = 300
_CHUNK = 1024


@compiled
def solve_primal(signed: Floats, costs: Floats, tolerance: float, weights: Floats) -> bool:
    """Fill `weights`, the intercept last, and say whether the method converged.

    `signed` has a column for each row: its features and then 1, all times its sign.
    """
    width, size = signed.shape
    alpha, spare, surplus, shortfall = _vectors(size)
    d_alpha, d_surplus, d_shortfall, stiffness = _vectors(size)
    residual, aim_surplus, aim_shortfall, work = _vectors(size)
    imbalance, d_weights, _, _ = _vectors(width)
    normal = np.empty((width, width))
    for k in range(width):
        weights[k] = 0.0
    least_cost = 1.0
    for t in range(size):
        alpha[t], spare[t], surplus[t], shortfall[t] = 0.3 * costs[t], 0.7 * costs[t], 1.0, 1.0
        least_cost = min(least_cost, costs[t])
    last_gap, setbacks = np.inf, 0
    for _ in range(_MAX_STEPS):
        _margins(signed, weights, work)
        gap = products = residuals = 0.0
        for t in range(size):
            residual[t] = 1.0 - work[t] - shortfall[t] + surplus[t]
            aim_surplus[t], aim_shortfall[t] = -surplus[t], -shortfall[t]
            residuals += residual[t] * residual[t]
        for t in range(size):
            stiffness[t] = alpha[t] * spare[t] / (shortfall[t] * alpha[t] + surplus[t] * spare[t])
            product = alpha[t] * surplus[t] + spare[t] * shortfall[t]
            gap += product
            products += product * product
        for k in range(width):
            imbalance[k] = _dot(signed[k], alpha, size) - (weights[k] if k < width - 1 else 0.0)
        # With a large cost the multipliers can be large too, and so is their rounding.
        typical = max(least_cost, np.sqrt(_dot(alpha, alpha, size) / size))
        scale = typical * max(typical, 1.0) + _dot(weights, weights, width)
        residuals += _dot(imbalance, imbalance, width) / scale
        enough = 0.1 * tolerance * tolerance * typical
        if np.sqrt(products) <= enough and np.sqrt(residuals) <= 0.1 * tolerance:
            return True
        # Mehrotra's steps can cycle. Shorter ones that stay nearer the central path do not.
        setbacks, last_gap = setbacks + (gap > 0.99 * last_gap), gap
        reach, least_centring = (0.995, 0.0) if setbacks < 3 else (0.9, 0.1)
        _normal_matrix(signed, stiffness, normal)
        _cholesky(normal)
        for corrector in range(2):
            for t in range(size):
                d_alpha[t] = stiffness[t] * (residual[t] - aim_shortfall[t] + aim_surplus[t])
            for k in range(width):
                d_weights[k] = imbalance[k] + _dot(signed[k], d_alpha, size)
            _solve(normal, d_weights)
            _margins(signed, d_weights, work)
            for t in range(size):
                change = d_alpha[t] - stiffness[t] * work[t]
                of_alpha, of_spare = change / alpha[t], change / spare[t]
                d_alpha[t] = change
                d_surplus[t] = aim_surplus[t] - surplus[t] * of_alpha
                d_shortfall[t] = aim_shortfall[t] + shortfall[t] * of_spare
                work[t] = max(-of_alpha, of_spare)
            # Positive floats sort as their bits do, and only integer maxima compile to vector code.
            steepest = np.float32(reach).view(np.int32)
            for t in range(size):
                fall = max(work[t], -d_surplus[t] / surplus[t], -d_shortfall[t] / shortfall[t])
                steepest = max(steepest, np.float32(fall).view(np.int32))
            step = reach / np.int32(steepest).view(np.float32)
            if corrector:
                break
            predicted = 0.0
            for t in range(size):
                predicted += (alpha[t] + step * d_alpha[t]) * (surplus[t] + step * d_surplus[t])
                predicted += (spare[t] - step * d_alpha[t]) * (shortfall[t] + step * d_shortfall[t])
            ratio = predicted / gap
            centre = max(ratio * ratio * ratio, least_centring) * gap / (2 * size)
            centre = max(centre, 0.1 * enough / np.sqrt(size))  # any smaller only costs precision
            for t in range(size):
                aim_surplus[t] += (centre - d_alpha[t] * d_surplus[t]) / alpha[t]
            for t in range(size):
                aim_shortfall[t] += (centre + d_alpha[t] * d_shortfall[t]) / spare[t]
        _advance(weights, d_weights, step)
        _advance(alpha, d_alpha, step)
        _advance(spare, d_alpha, -step)
        _advance(surplus, d_surplus, step)
        _advance(shortfall, d_shortfall, step)
    return False


@inner
def _vectors(size: int) -> tuple[Floats, Floats, Floats, Floats]:
    return np.empty(size), np.empty(size), np.empty(size), np.empty(size)


@inner
def _dot(first: Floats, second: Floats, count: int) -> float:
    total = 0.0
    for t in range(count):
        total += first[t] * second[t]
    return total


@inner
def _advance(vector: Floats, direction: Floats, step: float) -> None:
    for t in range(len(vector)):
        vector[t] += step * direction[t]


@inner
def _margins(signed: Floats, weights: Floats, out: Floats) -> None:
    for t in range(len(out)):
        out[t] = 0.0
    for k in range(len(weights)):
        _advance(out, signed[k], weights[k])


@inner
def _normal_matrix(signed: Floats, stiffness: Floats, out: Floats) -> None:
    """The penalty plus signed @ diag(stiffness) @ signed.T, in chunks that stay in the cache."""
    width, size = signed.shape
    for j in range(width):
        for k in range(width):
            out[j, k] = 1.0 if j == k and k < width - 1 else 0.0
    roots = np.empty(_CHUNK)
    for start in range(0, size, _CHUNK):
        count = min(_CHUNK, size - start)
        chunk, part = np.empty((width, count)), stiffness[start:]
        for t in range(count):
            roots[t] = np.sqrt(part[t])
        for k in range(width):
            part = signed[k][start:]
            for t in range(count):
                chunk[k, t] = part[t] * roots[t]
        square = np.dot(chunk, chunk.T)
        for k in range(width):
            _advance(out[k], square[k], 1.0)


@inner
def _cholesky(matrix: Floats) -> None:
    """Factor in place. A pivot lost to rounding freezes its variable for this step."""
    for j in range(len(matrix)):
        for k in range(j):
            matrix[j, k] = (matrix[j, k] - _dot(matrix[j], matrix[k], k)) / matrix[k, k]
        pivot = matrix[j, j] - _dot(matrix[j], matrix[j], j)
        matrix[j, j] = np.sqrt(pivot) if pivot > 1e-15 * matrix[j, j] else 1e60


@inner
def _solve(lower: Floats, vector: Floats) -> None:
    for j in range(len(vector)):
        vector[j] = (vector[j] - _dot(lower[j], vector, j)) / lower[j, j]
    for j in range(len(vector) - 1, -1, -1):
        vector[j] /= lower[j, j]
        for k in range(j):
            vector[k] -= lower[j, k] * vector[j]
