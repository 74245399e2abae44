"""Whether more trials can settle an inconclusive comparison, or only more real rows."""

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.inference.population import Components

_TRIAL_COUNTS = np.array([10, 15, 20, 30, 50, 100, 200, 300, 500, 1_000, 3_000, 10_000], float)


def trials_needed(parts: Components, trials: Floats | int, levels: Floats, margin: float) -> Floats:
    """The first round number of trials that gives a verdict if the estimates hold; else NaN.

    `levels` holds the p-values to reach: first for a difference, then for equivalence.
    """
    counts = _TRIAL_COUNTS[:, np.newaxis]
    projected = parts.estimate(counts)
    settled = (projected.p_different() <= levels[0]) | (projected.p_equivalent(margin) <= levels[1])
    settled &= counts > trials
    return np.where(settled.any(axis=0), _TRIAL_COUNTS[settled.argmax(axis=0)], np.nan)


def advice(needed: float) -> str:
    if np.isnan(needed):
        return "More trials are unlikely to settle this: it takes more real rows."
    return f"About {needed:,.0f} trials could settle this, if the estimates hold."
