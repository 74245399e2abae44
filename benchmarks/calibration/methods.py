"""The intervals that are compared, each computed for all of a cell's datasets at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.calibration.simulate import Record
from synthtrial.base.arrays import Floats
from synthtrial.config.arms import ARMS, COMPARISONS
from synthtrial.inference.evidence import RowLedger
from synthtrial.inference.population import Components, components, ranking_at_stake
from synthtrial.inference.scoring import SCORERS
from synthtrial.inference.student import Estimate, corrected_t, paired_differences

PAIRS = [(ARMS.index(first), ARMS.index(second)) for first, second in COMPARISONS.values()]
_FIRST, _SECOND = np.transpose(PAIRS)


@dataclass(frozen=True)
class Studies:
    """A cell's datasets after some number of trials. Arrays are datasets x comparisons."""

    trials: int
    differences: Mapping[str, Floats]  # by metric, with trials along a last axis
    holdout_per_train: Floats
    evidence: Mapping[str, Floats]

    def components(self, metric: str) -> Components:
        return components(self.differences[metric], self.holdout_per_train, self.evidence, metric)


def studies(
    records: Sequence[Record], trial_counts: Sequence[int], linear_svm: bool = True
) -> dict[int, Studies]:
    scores = np.array([record["scores"] for record in records])
    by_metric = paired_differences(scores[..., _FIRST], scores[..., _SECOND]).transpose(2, 0, 3, 1)
    held = np.array([record["sizes"] / len(record["labels"]) for record in records])
    summaries = zip(
        *(_summaries(record, trial_counts, linear_svm) for record in records), strict=True
    )
    result = {}
    for trials, own in zip(trial_counts, summaries, strict=True):
        share = held[:, :trials].mean(axis=1, keepdims=True)
        result[trials] = Studies(
            trials,
            dict(zip(SCORERS, by_metric[..., :trials], strict=True)),
            share / (1 - share),
            {name: np.array([summary[name] for summary in own]) for name in own[0]},
        )
    return result


def estimates(study: Studies, metric: str) -> dict[str, Estimate]:
    """Every method that needs no extra fits."""
    differences, evidence, trials = study.differences[metric], study.evidence, study.trials
    published = corrected_t(differences, study.holdout_per_train, evidence["rows_seen"])
    methods = {
        "default": study.components(metric).estimate(trials),
        "corrected t": published,
        "independent trials": corrected_t(differences, 0.0, evidence["rows_seen"]),
    }
    if metric == "accuracy":
        mix = evidence["class_mix"]
        clustered = ((trials - 1) * evidence["row_covariance"] + evidence["row_variance"]) / trials
        for name, variance in {
            "corrected t + class mix": published.error**2 + mix,
            "twice row-clustered": 2 * (clustered + mix),
        }.items():
            error = np.where(variance > 1e-20, np.sqrt(np.abs(variance)), published.error)
            methods[name] = replace(published, error=error)
    return methods


def estimates_from_halves(halves: Sequence[Record], study: Studies) -> dict[str, Estimate]:
    """The methods that train on disjoint halves, for the first datasets of a study."""
    accuracy = np.array([record["accuracy"] for record in halves])
    gaps = accuracy[..., _FIRST] - accuracy[..., _SECOND]  # datasets x halvings x 2 x comparisons
    halvings = gaps.shape[1]
    of_a_half = gaps.var(axis=2, ddof=1).mean(axis=1)
    # The two halves of a halving are independent, but all other pairs share rows alike.
    shared = (of_a_half - gaps.var(axis=1, ddof=1).mean(axis=1)).clip(0)
    of_the_mean = of_a_half / (2 * halvings) + (halvings - 1) / halvings * shared
    ordinary = study.differences["accuracy"][: len(halves)].mean(axis=-1)
    normal = np.full(ordinary.shape, np.inf)
    return {
        "conservative Z": Estimate(ordinary, np.sqrt(of_a_half), normal),
        "split halves": Estimate(gaps.mean(axis=(1, 2)), np.sqrt(of_the_mean), normal),
    }


def _summaries(
    record: Record, trial_counts: Sequence[int], linear_svm: bool
) -> Iterator[dict[str, Floats]]:
    ledger = RowLedger(record["labels"], record["units"], PAIRS)
    ends = np.cumsum(record["sizes"])
    for done, (start, end) in enumerate(zip(ends - record["sizes"], ends, strict=True), 1):
        ledger.add(record["rows"][start:end], record["predicted"][:, start:end])
        if done in trial_counts:
            at_stake = _at_stake(record, done, end) if linear_svm else 0.0
            yield ledger.summary() | {
                "ranking_at_stake": at_stake * (ARMS.index("real") == _SECOND)
            }


def _at_stake(record: Record, trials: int, rows: int) -> float:
    sizes, truth = np.bincount(record["labels"]), record["labels"][record["rows"][:rows]]
    right = record["predicted"][ARMS.index("real"), :rows] == truth
    held = np.bincount(truth)
    recalls = np.bincount(truth, right)[held > 0] / held[held > 0]
    aucs = record["scores"][:trials, list(SCORERS).index("roc_auc")].mean(axis=0)
    return ranking_at_stake(aucs.max(), recalls, sizes)
