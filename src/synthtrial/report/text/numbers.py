"""How the report and the paper's files print each kind of number."""

import math

from synthtrial.base.wording import p_text
from synthtrial.report.text.phrases import Row

MINUS = "\N{MINUS SIGN}"
_NONE = "n/a"
_SMALLEST_P = 1e-300  # near the end of floating point, where the tables hold a bound


def score(value: float) -> str:
    return _NONE if math.isnan(value) else f"{value:z.3f}".replace("-", MINUS)


def signed(value: float) -> str:
    if math.isnan(value):
        return _NONE
    return f"{value:+.4f}".replace("-", MINUS) if abs(value) > 1e-12 else "0.0000"


def interval(row: Row, prefix: str = "ci_") -> str:
    low, high = row[f"{prefix}low"], row[f"{prefix}high"]
    return _NONE if math.isnan(low) else f"{signed(low)} to {signed(high)}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return _NONE
    return f"<{_SMALLEST_P:g}" if p < _SMALLEST_P else p_text(p)
