"""Solve one pair's SVM on the rows that matter, and check the solution on all of them.

Both solvers fit a working set, score every row, add those inside the margin and repeat until a
check in float64 finds none left, so the result is the solution of the whole problem. SMO is the
faster with many columns and few support vectors. The interior-point method is the faster with few
columns, and takes over when the classes overlap so much that SMO would cost more.
"""

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.classifiers.svm.interior import solve_primal
from synthtrial.classifiers.svm.pair import Pair
from synthtrial.classifiers.svm.smo import gradient_range, intercept, solve_dual

TOLERANCE = 1e-3
_FEW_COLUMNS = 48
_BATCH = 96  # rows that join the working set in a round, at the least
_ROUGH = 0.05  # SMO's tolerance while many rows are still to join
_NEAR = 1.1  # rows with a smaller margin are worth having in the working set
_SAMPLE_TOLERANCE = 30.0  # enough to rank the rows, in a few interior-point steps
_MAX_ROUNDS = 1000


class NotConvergedError(UserError):
    def __init__(self) -> None:
        super().__init__("the SVM did not converge, so it has no result. Try a smaller C.")


def solve_pair(pair: Pair, guess: Floats | None = None) -> tuple[Floats, float]:
    """The weights and the intercept, to a KKT violation of `TOLERANCE` or better.

    `guess` holds the weights of a similar problem. It only chooses the first working set.
    """
    margins = None if guess is None else _margins(pair, pair.scores(guess, rough=True))
    solution = _by_smo(pair, margins) if pair.width > _FEW_COLUMNS else None
    weights, scores = solution or _by_interior_point(pair, margins)
    if not np.isfinite(scores).all():
        raise NotConvergedError
    if scores.max() - scores.min() <= TOLERANCE * min(pair.costs[0], pair.costs[-1], 1.0):
        # The best SVM has no weights. What is left is rounding, which must not rank the rows.
        weights, scores = np.zeros_like(weights), np.zeros_like(scores)
    return weights, _best_intercept(pair, scores)


def _best_intercept(pair: Pair, scores: Floats) -> float:
    """The hinge loss is least between two order statistics. Like libsvm, take the middle."""
    gaps = pair.signs - scores
    if pair.equal_costs:
        gaps.partition(pair.positives)
        return float(gaps[: pair.positives].max() + gaps[pair.positives]) / 2
    # The loss falls until the rows with smaller gaps cost as much as the positive class does.
    order, level = gaps.argsort(), pair.costs[: pair.positives].sum()
    ends = pair.costs[order].cumsum().searchsorted([level * (1 - 1e-12), level * (1 + 1e-12)])
    return float(gaps[order.take(ends, mode="clip")].sum()) / 2


def _margins(pair: Pair, scores: Floats) -> Floats:
    return pair.signs * (scores + _best_intercept(pair, scores))


def _count(flags: Bools) -> int:
    return int(np.count_nonzero(flags))


def _smallest(values: Floats, count: int) -> Ints:
    return values.argpartition(count)[:count] if count < len(values) else np.arange(len(values))


def _first_set(pair: Pair, margins: Floats, count: int) -> Ints:
    """The rows with the smallest margins, and among them one of each class."""
    margins = margins.copy()
    for side in (margins[: pair.positives], margins[pair.positives :]):
        side[side.argmin()] = -np.inf
    return _smallest(margins, max(count, 2))


def _by_smo(pair: Pair, margins: Floats | None) -> tuple[Floats, Floats] | None:
    """The weights and the scores; None once the interior-point method would be cheaper."""
    count = _BATCH
    if margins is None:
        scores = pair.scores(pair.between_classes(), rough=True)
        # Stretched so far that the ranking, and not the margin's width, decides.
        margins = _margins(pair, scores * (1e3 / (np.ptp(scores) or 1)))
    else:
        inside = _count(margins < 2 - _NEAR)
        if inside > pair.width / 2:
            return None
        count = min(_count(margins < _NEAR), inside + pair.width)
    # About the steps that the interior-point method's time would buy.
    budget = 20_000 + 2 * min(pair.width, pair.size) ** 2
    chosen = _first_set(pair, margins, count)
    rows = pair.take(chosen, np.float32)
    gram: Floats = rows @ rows.T
    gradient = -pair.signs[chosen]
    everyone, settling = np.zeros(pair.size), len(chosen) == pair.size
    for _ in range(_MAX_ROUNDS):
        signs, alpha, costs = pair.signs[chosen], everyone[chosen], pair.costs[chosen]
        tolerance = 0.9 * TOLERANCE if settling else _ROUGH
        steps = solve_dual(gram, signs, alpha, gradient, costs, tolerance, budget)
        if steps < 0:
            break
        budget, everyone[chosen] = budget - steps, alpha
        weights = pair.combine(chosen, alpha * signs)
        scores = pair.scores(weights, rough=not settling)
        slopes = scores - pair.signs
        if settling:
            lowest, highest = gradient_range(pair.signs, everyone, slopes, pair.costs)
            if highest - lowest <= TOLERANCE:
                return weights, scores
        margins = pair.signs * (scores + intercept(signs, alpha, gradient, costs))
        kept = np.flatnonzero((alpha > 0) | (margins[chosen] < _NEAR))
        if _count(alpha == costs) > pair.width / 2:
            break
        margins[chosen] = np.inf
        violators = _count(margins < 1 - TOLERANCE / 2)
        settling = settling or violators <= _BATCH // 2
        near = min(_count(margins < _NEAR), 3 * violators + _BATCH // 8)
        added = _smallest(margins, min(near, max(_BATCH, len(kept) // 2)))
        chosen = np.concatenate([chosen[kept], added])
        rows, gram = _extend(rows, gram, kept, pair.take(added, np.float32))
        gradient = slopes[chosen]
    return None


def _extend(rows: Floats, gram: Floats, kept: Ints, added: Floats) -> tuple[Floats, Floats]:
    """The kept and the added rows, and their Gram matrix, reusing the products that are known."""
    known = len(kept)
    rows = np.concatenate([rows.take(kept, axis=0), added])
    larger = np.empty((len(rows), len(rows)), np.float32)
    larger[:known, :known] = gram.take(kept, axis=0).take(kept, axis=1)
    np.matmul(added, rows.T, out=larger[known:])
    larger[:known, known:] = larger[known:, :known].T
    return rows, larger


def _by_interior_point(pair: Pair, margins: Floats | None) -> tuple[Floats, Floats]:
    sample = max(128, 6 * pair.width, int(4 * pair.size**0.5))
    inside = np.ones(pair.size, dtype=bool)
    if pair.size > 3 * sample:
        if margins is None:
            margins = _margins_from_sample(pair, pair.size // sample)
        wanted = int(0.5 * sample + 1.7 * _count(margins < 1))
        if 1.5 * wanted < pair.size:
            inside[:] = False
            inside[_first_set(pair, margins, wanted)] = True
    while True:
        chosen = np.flatnonzero(inside)
        weights, bias = _fit_rows(pair, chosen, TOLERANCE)
        scores = pair.scores(weights)
        margins = pair.signs * (scores + bias)
        margins[chosen] = np.inf
        violators = _count(margins < 1 - TOLERANCE / 2)
        if not violators:
            return weights, scores
        inside[_smallest(margins, min(2 * violators + sample // 2, 2 * len(chosen)))] = True


def _margins_from_sample(pair: Pair, stride: int) -> Floats:
    """Roughly fit an even sample, with its cost scaled up, to find the rows near the margin."""
    sides = np.arange(0, pair.positives, stride), np.arange(pair.positives, pair.size, stride)
    weights, bias = _fit_rows(pair, np.concatenate(sides), _SAMPLE_TOLERANCE, stride)
    return pair.signs * (pair.scores(weights) + bias)


def _fit_rows(pair: Pair, chosen: Ints, tolerance: float, stride: int = 1) -> tuple[Floats, float]:
    columns, basis = pair.take(chosen, np.float64).T, None
    if pair.width > max(len(chosen), _FEW_COLUMNS):
        basis, columns = np.linalg.qr(columns)
    signed = np.empty((len(columns) + 1, len(chosen)))
    signed[-1] = pair.signs[chosen]
    np.multiply(columns, signed[-1], out=signed[:-1])
    solution = np.empty(len(signed))
    if not solve_primal(signed, stride * pair.costs[chosen], tolerance, solution):
        raise NotConvergedError
    return (solution[:-1] if basis is None else basis @ solution[:-1]), solution[-1]
