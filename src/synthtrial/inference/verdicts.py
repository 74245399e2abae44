"""The one rule that turns an adjusted test into a verdict."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def verdicts(
    q_values: ArrayLike,
    gains: ArrayLike,
    alpha: float,
    equivalent: ArrayLike = False,
    informative: ArrayLike = True,
) -> NDArray[Any]:
    """`gains` are positive where the first arm did better.

    `equivalent` is what the margin tests found, and `informative` whether an arm beats guessing.
    """
    q = np.asarray(q_values, float)
    return np.select(
        [
            np.isnan(q),
            (q <= alpha) & np.greater(gains, 0),
            q <= alpha,
            np.logical_not(informative),
            np.asarray(equivalent),
        ],
        ["failed", "better", "worse", "uninformative", "equivalent"],
        "inconclusive",
    )
