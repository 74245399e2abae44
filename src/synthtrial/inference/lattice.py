"""Recover the whole numbers behind floats that lie on a common step, such as accuracies."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints

MOST_STEPS = 20_000_000
# Relative to the largest value. The first forgives the rounding of subtracted scores; the second
# tells apart the fine steps of long decimals, which the first would blur.
TOLERANCES = (1e-10, 1e-14)
SINGLE_PRECISION_TOLERANCES = (1e-5, *TOLERANCES)


def whole_steps(values: Floats) -> Ints | None:
    """The values as multiples of their largest common step, or None if they have no such step.

    Divides by the largest value and grows a common denominator, by one continued fraction for each
    value that does not fit yet. Stops when all fit or the denominator passes `MOST_STEPS`.
    """
    tolerances = SINGLE_PRECISION_TOLERANCES if values.itemsize < 8 else TOLERANCES
    ratios = np.divide(values, abs(values[np.abs(values).argmax()]) or 1, dtype=np.float64)
    for tolerance in tolerances:
        denominator = 1
        # Past this, a tenth of all numbers would fit by chance.
        while denominator <= min(MOST_STEPS, 0.05 / tolerance):
            scaled = ratios * denominator
            steps = np.rint(scaled)
            misfit = np.abs(scaled - steps)
            worst = misfit.argmax()
            if misfit[worst] <= tolerance * denominator:
                return steps.astype(np.int64)
            denominator *= _denominator(float(misfit[worst]), tolerance * denominator)
    return None


def _denominator(fraction: float, tolerance: float) -> int:
    """The denominator of the first convergent of `fraction` that is within the tolerance."""
    top, bottom = fraction.as_integer_ratio()
    previous, current = 0, 1
    while top and abs(fraction - round(fraction * current) / current) > tolerance:
        quotient, remainder = divmod(bottom, top)
        top, bottom = remainder, top
        previous, current = current, quotient * current + previous
    return current
