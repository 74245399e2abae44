"""Read a setting's score off the real arm's learning curve, as a number of real rows."""

from collections.abc import Iterator
from math import inf, nan
from typing import Any

import numpy as np

from synthtrial.config.arms import CURVE, Fit
from synthtrial.inference.contrasts import Terms, contrast
from synthtrial.study.scoped import Scoped

CURVE_COLUMNS = ("share", "n_train", "mean", "gain", "gain_low", "gain_high")
_SHARES = CURVE | {"real": 1.0}
_STEPS = 32  # between two measured points, which lie a doubling apart


def curve_points(scope: Scoped, alpha: float) -> Iterator[dict[str, Any]]:
    """The curve. `gain` is what all the training rows gain over this share of them."""
    if places := _places(scope):
        gains = scope.gains(places[-1], places)
        reach = np.append(gains.half_width(alpha)[:-1], 0)
        columns = (_SHARES.values(), scope.n_train[places], scope.means[places], gains.difference)
        for cells in zip(*columns, gains.difference - reach, gains.difference + reach, strict=True):
            yield dict(zip(CURVE_COLUMNS, cells, strict=True))


def worth(scope: Scoped, place: int, allowance: float, alpha: float) -> dict[str, float]:
    """The real rows that score what this fit does, on a curve that is straight in their logarithm.

    The fit is shown to beat the curve at the lower bound, and to lose from the upper bound on.
    `allowance` is the multiple of the standard error that allows for the fit being a pick.
    """
    if not (places := _places(scope)):
        return dict.fromkeys(("worth_rows", "worth_low", "worth_high", "doubling_gain"), nan)
    at = np.linspace(0, len(places) - 1, _STEPS * (len(places) - 1) + 1)
    below = np.minimum(at.astype(int), len(places) - 2)
    rows = np.exp(np.interp(at, range(len(places)), np.log(scope.n_train[places])))
    arms = np.column_stack([np.full(len(at), place), *np.take(places, [below + 1, below])])
    weights = np.column_stack([np.ones(len(at)), below - at, at - below - 1])
    lead = contrast(scope.evidence, Terms(arms, scope.evidence.metric.sign * weights))
    reached, beats = lead.difference <= 0, lead.difference > allowance * lead.error
    within = lead.difference >= -lead.half_width(alpha)
    low = rows[beats].max(initial=0.0)
    high = inf if within[-1] else rows[-within[::-1].argmax()] if within.any() else rows[0]
    return {
        "worth_rows": float(
            np.clip(rows[reached.argmax() if reached.any() else -1], low, max(low, high)).round()
        ),
        "worth_low": float(np.round(low)),
        "worth_high": float(np.round(max(low, high))),
        "doubling_gain": scope.merits[places[-1]] - scope.merits[places[-2]],
    }


def _places(scope: Scoped) -> list[int]:
    fits = [Fit(arm) for arm in _SHARES]
    return [scope.places[fit] for fit in fits] if set(fits) <= scope.places.keys() else []
