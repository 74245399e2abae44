"""Set the settings of one arm against each other: Hsu's comparisons with the best."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from synthtrial.study.scoped import Scoped

RANKING = (
    "arm",
    "generator",
    "per_class",
    "rank",
    "mean",
    "gap",
    "gap_low",
    "gap_high",
    "could_be_best",
)


def ranked(scope: Scoped, arm: str, alpha: float) -> Iterator[dict[str, Any]]:
    """The arm's settings, best first. A gap is to the best of the others, and above 0 is better.

    Only one of the others is truly the best, so the lower bound needs no allowance for their
    number. The upper bound does, since any of them could look the best by luck.
    """
    places = sorted(scope.of_arm(arm), key=lambda place: -scope.merits[place])
    for place in places:
        gap = low = high = np.nan
        if others := [other for other in places if other != place]:
            behind = scope.gains(others, place)
            reach = scope.largest_t(behind).quantile(alpha / 2) * behind.error
            gap, high = -behind.difference.max(), (reach - behind.difference).min()
            low = -(behind.difference + behind.half_width(alpha)).max()
        rank = 1 + int((scope.merits[places] > scope.merits[place]).sum())
        cells = (*scope.fits[place], rank, scope.means[place], gap + 0.0, low, high, not high < 0)
        yield dict(zip(RANKING, cells, strict=True))
