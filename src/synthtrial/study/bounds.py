"""What the best of a scope's settings gains over the real arm, allowing for all that were tried."""

from math import nan
from typing import Any

from synthtrial.config.arms import QUESTIONS, Fit
from synthtrial.study.scoped import Scoped
from synthtrial.study.worth import worth

# A gain is "likely" if its own lower bound at this one-sided level is above zero. Allowing for the
# other settings here would forgo more true gains than it saved false ones.
_LIKELY = 1 / 3


def bounds(scope: Scoped, question: str, alpha: float, margin: float) -> dict[str, Any]:
    """The figures of one question's answer. Every gain is positive where it is for the better."""
    places, real = scope.of_arm(QUESTIONS[question]), scope.places[Fit("real")]
    gains = scope.gains(places, real)
    lead = int(scope.merits[places].argmax())
    fit, gain, error = scope.fits[places[lead]], gains.difference[lead], gains.error[lead]
    largest = scope.largest_t(gains)
    allowance, span = largest.quantile(alpha / 2), scope.evidence.metric.span
    excess = gain + margin if question == "replace" else gain
    found = {
        "generator": fit.generator,
        "per_class": fit.per_class,
        "settings": len(places),
        "score": scope.means[places[lead]],
        "real_score": scope.means[real],
        "gain": gain,
        "low": max(gain - allowance * error, -span),
        # Only the truly best setting must lie under this bound, so their number costs nothing.
        "high": min((gains.difference + gains.half_width(alpha)).max(), span),
        "p_value": min(2 * largest.p_value(abs(excess) / error), 1.0),
        "likely": bool(gains.p_above(0)[lead] < _LIKELY),
        "informative": _beats_guessing(scope, [real, *places], alpha),
        "control_gain": nan,
        "likely_over_control": True,
        "training_rows": round(scope.n_train[real]),
    }
    if question == "add" and scope.of_arm("control"):
        control = scope.places[Fit.of("control", *fit[1:])]
        over = scope.gains([places[lead]], control)
        found["control_gain"] = gain - over.difference[0]
        found["likely_over_control"] = bool(over.p_above(0)[0] < _LIKELY)
    return found | worth(scope, places[lead], allowance, alpha)


def _beats_guessing(scope: Scoped, places: list[int], alpha: float) -> bool:
    """The real arm, which comes first, is no pick among many and needs no allowance."""
    real, picked = scope.skill(places[:1]), scope.skill(places[1:])
    allowance = scope.largest_t(picked).quantile(alpha / 2)
    return bool(
        real.p_above(0)[0] <= alpha / 2 or (picked.difference >= allowance * picked.error).any()
    )
