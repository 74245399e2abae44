"""Test the comparisons of one scope's settings, before any adjustment."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.config.arms import COMPARISONS, Fit, Setting
from synthtrial.config.design import Design
from synthtrial.inference.sign_flip import sign_flip_test
from synthtrial.inference.student import corrected_t, paired_differences
from synthtrial.study.scoped import Scoped

Pair = tuple[Setting, str]  # a setting and one of its comparisons
TESTS = (
    *("mean_a", "mean_b", "difference", "ci_low", "ci_high", "p_population", "p_equivalent"),
    *("p_no_worse", "p_no_gain", "informative", "p_exact", "log10_p_exact", "exact"),
    *("p_corrected_t", "balanced_a", "balanced_b", "standard_error", "df", "trial_variance"),
    *("data_variance", "rows_seen", "units_seen"),
)
# Those columns for a setting whose generator failed.
UNTESTED = dict.fromkeys(TESTS, np.nan) | {"informative": False, "exact": True}


def comparisons_of(design: Design, per_class: str) -> list[str]:
    arms = set(design.trained_arms(per_class))
    return [name for name, pair in COMPARISONS.items() if arms.issuperset(pair)]


def fit_places(scope: Scoped, pairs: Sequence[Pair]) -> np.ndarray:
    """The places of the first arms, and those of the second arms."""
    return np.transpose(
        [
            [scope.places[Fit.of(arm, *setting[:2])] for arm in COMPARISONS[name]]
            for setting, name in pairs
        ]
    )


def trial_differences(scope: Scoped, pairs: Sequence[Pair]) -> Floats:
    """Pairs x trials: the first arm's score minus the second's."""
    return paired_differences(*scope.evidence.scores[fit_places(scope, pairs)])


def tested(
    scope: Scoped, pairs: Sequence[Pair], alpha: float, margin: float
) -> Iterator[dict[str, Any]]:
    """For each pair, its columns of the table "tests"."""
    evidence, metric = scope.evidence, scope.evidence.metric
    first, second = fit_places(scope, pairs)
    gains, differences = scope.gains(first, second), trial_differences(scope, pairs)
    difference, reach = metric.sign * gains.difference + 0.0, gains.half_width(alpha)
    over_guess = scope.skill(np.arange(len(scope.fits))).p_above(0) <= alpha / 2
    exact = [sign_flip_test(row) for row in differences]
    # The corrected t is for random splits, and says nothing of one holdout.
    p_corrected = np.full(len(pairs), np.nan)
    if not evidence.one_holdout:
        ratio = scope.n_holdout / scope.n_train[first]
        p_corrected = corrected_t(differences, ratio, gains.rows_seen).p_different()
    columns = {
        "mean_a": scope.means[first],
        "mean_b": scope.means[second],
        "difference": difference,
        "ci_low": np.maximum(difference - reach, -metric.span),
        "ci_high": np.minimum(difference + reach, metric.span),
        "p_population": gains.p_different(),
        "p_equivalent": gains.p_equivalent(margin),
        "p_no_worse": gains.p_above(-margin),
        "p_no_gain": gains.p_below(margin),
        "informative": over_guess[first] | over_guess[second],
        "p_exact": [result.p_value for result in exact],
        "log10_p_exact": [result.log10_p for result in exact],
        "exact": [result.exact for result in exact],
        "p_corrected_t": p_corrected,
        "balanced_a": scope.balanced_accuracy[first],
        "balanced_b": scope.balanced_accuracy[second],
        "standard_error": gains.error,
        "df": gains.df,
        "trial_variance": gains.trial_variance,
        "data_variance": gains.data_variance,
        "rows_seen": gains.rows_seen,
        "units_seen": [float(evidence.units_seen)] * len(pairs),
    }
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
