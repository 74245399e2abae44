"""Fisher's sign-flip test on paired differences."""

import math
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synthtrial.base.arrays import Floats
from synthtrial.base.errors import UserError, suggest
from synthtrial.inference.lattice import whole_steps
from synthtrial.inference.subset_sums import lower_tail

ALTERNATIVES = ("two-sided", "greater", "less")
MOST_ENUMERATED = 40
_TIE = 1e-13  # sums closer than this share of the total differ by rounding alone


@dataclass(frozen=True)
class SignFlipResult:
    p_value: float  # never 0: where it would underflow, the smallest normal float
    log10_p: float  # right even then
    exact: bool  # false if sign patterns were sampled


def sign_flip_test(
    differences: ArrayLike, alternative: str = "two-sided", *, draws: int = 99_999
) -> SignFlipResult:
    """The share of the 2**n sign patterns whose sum is at least as extreme as the observed one.

    Exact for integers, and for floats on a common step, whose sizes total up to 20 million steps.
    Other input is exact up to 40 nonzero differences; beyond that, `draws` patterns are sampled
    with a fixed seed. `alternative="greater"` asks whether the differences tend to be positive.
    """
    if alternative not in ALTERNATIVES:
        raise UserError(
            f'alternative must be "two-sided", "greater" or "less", not "{alternative}".'
            + suggest(alternative, ALTERNATIVES)
        )
    if draws < 1:
        raise UserError(f"draws must be at least 1, not {draws}.")
    values = _checked(differences)
    steps = whole_steps(values) if values.dtype.kind == "f" else values
    if steps is not None:
        result = _on_steps(Counter(steps.tolist()), alternative)
        if result is not None:
            return result
        values = steps
    return _on_floats(values[values != 0].astype(np.float64), alternative, draws)


def _checked(differences: ArrayLike) -> NDArray[Any]:
    try:
        values = np.asarray(differences)
        if values.dtype.kind == "O":
            values = values.astype(np.float64)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.ndim != 1 or values.size == 0 or values.dtype.kind not in "biuf":
        raise UserError("differences must be a flat list of numbers, with one for each trial.")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        index = int(np.isfinite(values).argmin())
        name = "NaN" if np.isnan(values[index]) else "infinite"
        raise UserError(f"The difference at index {index} is {name}. Mend or remove that trial.")
    return values


def _flipped_bound(positive: Any, negative: Any, alternative: str) -> Any:
    """A pattern is as extreme as the observed one if the sizes it sets against it sum to this."""
    return {"greater": negative, "less": positive}.get(alternative, min(positive, negative))


def _on_steps(tally: Counter[int], alternative: str) -> SignFlipResult | None:
    step = math.gcd(*tally) or 1
    repeats: dict[int, int] = {}
    sides = [0, 0]
    for value, count in tally.items():
        if size := abs(value) // step:
            repeats[size] = repeats.get(size, 0) + count
            sides[value < 0] += size * count
    total = sum(sides)
    bound = _flipped_bound(sides[0], sides[1], alternative)
    # Past the middle, the opposite tail is the shorter sum.
    opposite = 2 * bound > total
    if opposite:
        bound = total - bound - 1
    if bound < 0:
        return _result(1.0)
    n = sum(repeats.values())
    # A few long decimals have fewer patterns to enumerate than sums to count.
    if n <= MOST_ENUMERATED and bound > 10_000 + 2 ** (n // 2):
        return None
    if (tail := lower_tail(repeats, bound)) is None:
        return None
    mantissa, exponent = tail
    if opposite:
        return _result(1 - math.ldexp(mantissa, exponent))
    return _result(mantissa, exponent + (alternative == "two-sided"))


def _on_floats(values: Floats, alternative: str, draws: int) -> SignFlipResult:
    sizes = np.abs(values) / np.abs(values).max()
    bound = _flipped_bound(sizes[values > 0].sum(), sizes[values < 0].sum(), alternative)
    bound += _TIE * sizes.sum()
    both_tails = alternative == "two-sided"
    usable = sizes[sizes <= bound]
    if len(usable) <= MOST_ENUMERATED:
        # Meet in the middle: pair each subset sum of one half with those of the other that fit.
        first, second = (np.sort(_subset_sums(half)) for half in (usable[::2], usable[1::2]))
        subsets = np.searchsorted(first, bound - second[::-1], side="right").sum()
        return _result(float(subsets), both_tails - len(sizes))
    sums = _sampled_subset_sums(np.sort(sizes), draws)
    if both_tails:
        sums = np.minimum(sums, sizes.sum() - sums)
    return _result((1 + np.count_nonzero(sums <= bound)) / (1 + draws), exact=False)


def _subset_sums(sizes: Floats) -> Floats:
    sums = np.zeros(1)
    for size in sizes:
        sums = np.concatenate([sums, sums + size])
    return sums


def _sampled_subset_sums(sizes: Floats, draws: int) -> Floats:
    rng = np.random.default_rng(0)
    sums = np.zeros(draws)
    for start in range(0, len(sizes), 12):
        choices = _subset_sums(sizes[start : start + 12])
        sums += choices.take(rng.integers(len(choices), size=draws, dtype=np.uint16))
    return sums


def _result(mantissa: float, exponent: int = 0, *, exact: bool = True) -> SignFlipResult:
    p = min(1.0, math.ldexp(mantissa, exponent))
    if p >= sys.float_info.min:
        return SignFlipResult(p, math.log10(p), exact)
    log10_p = math.log10(mantissa) + exponent * math.log10(2)
    return SignFlipResult(sys.float_info.min, log10_p, exact)
