"""Misses, width and power of each method in one cell, and false verdicts on noise."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from benchmarks.calibration.methods import Studies, estimates, estimates_from_halves
from benchmarks.calibration.simulate import HALF_TRIALS, Record
from synthtrial.base.arrays import Floats
from synthtrial.config.arms import COMPARISONS
from synthtrial.inference.advice import trials_needed
from synthtrial.inference.multiplicity import adjusted
from synthtrial.inference.scoring import SCORERS
from synthtrial.inference.student import Estimate

ALPHA = 0.05
MARGIN = 0.01
FAMILY = 20
Row = dict[str, Any]


def coverage(by_trials: Mapping[int, Studies]) -> Iterator[Row]:
    """A row for each metric, number of trials, method and comparison."""
    for metric in SCORERS:
        truth = _truth(by_trials, metric)
        for trials, study in by_trials.items():
            methods = estimates(study, metric)
            limit = _limit(methods["default"])
            for method, estimate in methods.items():
                for row in _measured(estimate, truth, limit):
                    yield {"metric": metric, "trials": trials, "method": method, **row}


def coverage_with_halves(by_trials: Mapping[int, Studies], halves: list[Record]) -> Iterator[Row]:
    """The methods with extra fits, and two of the others on the same few datasets."""
    study, first = by_trials[HALF_TRIALS], slice(len(halves))
    ordinary = estimates(study, "accuracy")
    methods = {
        name: Estimate(*(values[first] for values in vars(ordinary[name]).values()))
        for name in ("default", "corrected t")
    }
    truth, limit = _truth(by_trials, "accuracy")[first], _limit(ordinary["default"])
    for method, estimate in (methods | estimates_from_halves(halves, study)).items():
        for row in _measured(estimate, truth, limit):
            yield {"method": method, **row}


def false_verdicts(study: Studies) -> Iterator[Row]:
    """Studies of twenty noise datasets, none shared, that find anything in a family."""
    for method, estimate in estimates(study, "accuracy").items():
        p_values = estimate.p_different()
        p_values = p_values[: len(p_values) // FAMILY * FAMILY]
        families = p_values.T.reshape(-1, FAMILY)
        found = sum(bool((adjusted(p, "fdr_bh") <= ALPHA).any()) for p in families)
        yield {"method": method, "families": len(families), "with a verdict": found}


def advice_outcomes(short: Studies, long: Studies) -> Iterator[Row]:
    """What became of the inconclusive rows of a short study once it had run long."""
    parts = short.components("accuracy")
    flat = type(parts)(*(values.ravel() for values in vars(parts).values()))
    promised = trials_needed(flat, short.trials, np.full(2, ALPHA), MARGIN) <= long.trials
    open_, settled = ~_settled(short), _settled(long)
    for name, rows in {"enough": open_ & promised, "not enough": open_ & ~promised}.items():
        yield {"advised as": name, "rows": rows.sum(), "settled": settled[rows].sum()}


def _settled(study: Studies) -> np.ndarray:
    estimate = study.components("accuracy").estimate(study.trials)
    return (np.minimum(estimate.p_different(), estimate.p_equivalent(MARGIN)) <= ALPHA).ravel()


def _truth(by_trials: Mapping[int, Studies], metric: str) -> Floats:
    """For each dataset, the mean difference over every trial of all the other datasets."""
    means = by_trials[max(by_trials)].differences[metric].mean(axis=-1)
    return (np.nansum(means, axis=0) - means) / (np.isfinite(means).sum(axis=0) - 1)


def _limit(estimate: Estimate) -> Floats:
    return 1.96 * np.nanstd(estimate.difference, axis=0, ddof=1)


def _measured(estimate: Estimate, truth: Floats, limit: Floats) -> Iterator[Row]:
    half_widths = estimate.half_width(ALPHA)
    for column, comparison in enumerate(COMPARISONS):
        scored = np.isfinite(estimate.difference[:, column])
        found, true, reach = (x[scored, column] for x in (estimate.difference, truth, half_widths))
        real_effect = abs(true.mean()) >= MARGIN
        yield {
            "comparison": comparison,
            "datasets": len(found),
            "truth": true.mean(),
            "misses": 100 * np.mean(np.abs(found - true) > reach),
            "width": np.median(reach) / limit[column],
            "power": 100 * np.mean(found * np.sign(true) > reach) if real_effect else np.nan,
        }
