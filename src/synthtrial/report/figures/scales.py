"""Where an axis ends, and where its ticks go."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from synthtrial.report.text.numbers import MINUS

_PADDING = 0.06


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float], least: float = 0.02) -> Self:
        """A little more than the range of the finite values, or `least` if they do not vary."""
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        padding = _PADDING * (high - low) if high - low > 1e-9 else least / 2
        return cls(low - padding, high + padding)

    def place(self, value: Any, start: float, stop: float) -> Any:
        """A value's position, or an array's, on a line from `start` to `stop`."""
        return start + (value - self.low) / (self.high - self.low) * (stop - start)

    def ticks(self, most: int = 4) -> dict[float, str]:
        """Round values and their labels, at the finest step that gives no more than `most`."""
        power = math.floor(math.log10((self.high - self.low) / (most + 1)))
        for step in (factor * 10.0**power for factor in (1, 2, 2.5, 5, 10, 20)):
            multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
            if len(multiples) <= most:
                break
        digits = len(f"{step:.12f}".rstrip("0").partition(".")[2])
        return {
            n * step: f"{n * step:.{digits if n else 0}f}".replace("-", MINUS) for n in multiples
        }
