"""Judge the best of many attempts that were scored on one holdout."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np

from synthtrial.base.arrays import Bools
from synthtrial.base.errors import UserError, suggest
from synthtrial.base.seeding import stream
from synthtrial.base.wording import quoted
from synthtrial.config.design import Design
from synthtrial.config.loading import validate
from synthtrial.holdout.attempts import Holdout, check_holdout, named_columns
from synthtrial.inference.chance import chance_tests
from synthtrial.inference.paired import PairedTest, paired_tests
from synthtrial.inference.winner import corrected_accuracy

MAX_RESAMPLES = 1_000_000
_DEFAULTS = Design.model_construct()


@dataclass(frozen=True)
class Attempt:
    """One attempt against chance."""

    accuracy: float
    chance: float  # its mean accuracy on shuffled labels
    p_naive: float
    p_adjusted: float


@dataclass(frozen=True)
class Audit:
    """The most accurate attempt (the first, if several tie), and every attempt by name."""

    best: Hashable
    accuracy: float
    p_naive: float
    p_adjusted: float
    corrected_accuracy: float
    ci_low: float
    ci_high: float
    alpha: float
    rows: int
    majority_accuracy: float  # of always predicting the largest class
    resamples: int
    exact: bool  # false where the naive p-values are sampled, and so at least 1 / (resamples + 1)
    attempts: Mapping[Hashable, Attempt] = field(repr=False)
    against_baseline: Mapping[Hashable, PairedTest] = field(repr=False)
    notes: tuple[str, ...]

    @property
    def beats_chance(self) -> tuple[Hashable, ...]:
        return self._significant(self.attempts)

    @property
    def beats_baseline(self) -> tuple[Hashable, ...]:
        return self._significant(self.against_baseline)

    def _significant(self, tests: Mapping[Hashable, Attempt | PairedTest]) -> tuple[Hashable, ...]:
        return tuple(name for name, test in tests.items() if test.p_adjusted <= self.alpha)


def audit(
    labels: Any,
    predictions: Any,
    *,
    baseline: Any = None,
    alpha: float = _DEFAULTS.alpha,
    resamples: int | None = None,
    seed: int = _DEFAULTS.seed,
) -> Audit:
    """Name the most accurate attempt, and allow for its having been picked as the best.

    `labels` are one holdout's true classes. `predictions` has a row for each of them and a column
    for each model tried: an array, a DataFrame or a mapping. `baseline` is one of those columns
    (a name, or an array's 0-based index) or a vector of predictions, for the others to beat.
    All tests are one-sided. Attempts designed after looking at the holdout are not covered.
    """
    holdout = check_holdout(labels, named_columns(predictions))
    is_name = isinstance(baseline, Hashable) and baseline in holdout.names
    if not is_name and np.ndim(baseline) > 0:
        outside = check_holdout(labels, [("baseline", baseline)])
        baseline = outside.attempts[0] == outside.labels
        holdout = replace(holdout, notes=holdout.notes + outside.notes)
    return audit_holdout(holdout, baseline=baseline, alpha=alpha, resamples=resamples, seed=seed)


def audit_holdout(
    holdout: Holdout,
    *,
    baseline: Hashable | Bools = None,
    alpha: float = _DEFAULTS.alpha,
    resamples: int | None = None,
    seed: int = _DEFAULTS.seed,
) -> Audit:
    """`audit` on coded classes. `baseline` is an attempt's name, or true where it is right."""
    alpha = validate(Design, {"alpha": alpha}, "audit").alpha
    resamples = _checked_resamples(resamples, alpha, holdout)
    names, correct = holdout.names, holdout.attempts == holdout.labels
    paired = {} if baseline is None else _against(baseline, names, correct, alpha)
    chance = chance_tests(
        holdout.labels, holdout.attempts, resamples, stream(seed, "audit", 0, "shuffle")
    )
    corrected = corrected_accuracy(correct, resamples, stream(seed, "audit", 0, "winner"), alpha)
    accuracy = correct.mean(axis=1)
    table = np.column_stack([accuracy, chance.expected, chance.p_values, chance.p_adjusted])
    attempts = {name: Attempt(*row) for name, row in zip(names, table.tolist(), strict=True)}
    best = names[accuracy.argmax()]
    return Audit(
        best=best,
        accuracy=attempts[best].accuracy,
        p_naive=attempts[best].p_naive,
        p_adjusted=attempts[best].p_adjusted,
        corrected_accuracy=corrected.estimate,
        ci_low=corrected.ci_low,
        ci_high=corrected.ci_high,
        alpha=alpha,
        rows=len(holdout.labels),
        majority_accuracy=float(np.bincount(holdout.labels).max() / len(holdout.labels)),
        resamples=resamples,
        exact=chance.exact,
        attempts=attempts,
        against_baseline=paired,
        notes=holdout.notes,
    )


def _against(
    baseline: Hashable | Bools, names: tuple[Hashable, ...], correct: Bools, alpha: float
) -> dict[Hashable, PairedTest]:
    others = list(range(len(names)))
    if isinstance(baseline, np.ndarray):
        reference = baseline
    elif baseline in names:
        reference = correct[others.pop(names.index(baseline))]
    else:
        raise UserError(
            f"The baseline {quoted(baseline)} is not a column of predictions."
            + (suggest(baseline, names) or " Name one of them.")
        )
    if not others:
        raise UserError("The baseline is the only column. Add the models to compare with it.")
    tests = paired_tests(reference, correct[others].T, alternative="greater", alpha=alpha)
    return {names[other]: test for other, test in zip(others, tests, strict=True)}


def _checked_resamples(resamples: int | None, alpha: float, holdout: Holdout) -> int:
    """By default fewer for a large table, and always enough to resolve a tenth of alpha."""
    if 10 / alpha > MAX_RESAMPLES:
        raise UserError(
            f"alpha is {alpha:g}, which needs over {MAX_RESAMPLES:,} resamples. Raise it."
        )
    if resamples is None:
        is_large = holdout.attempts.size > 1_000_000 or len(holdout.labels) > 10_000
        return max(1_999 if is_large else 9_999, ceil(10 / alpha) - 1)
    fewest = max(99, ceil(1 / alpha) - 1)
    if not isinstance(resamples, Integral) or not fewest <= resamples <= MAX_RESAMPLES:
        raise UserError(
            f"resamples is {resamples!r}. Give a whole number from {fewest} to {MAX_RESAMPLES:,}."
        )
    return int(resamples)
