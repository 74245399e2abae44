"""Reduce one setting's predictions, trial by trial, to the small tables that the tests read."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from synthtrial.config.arms import ARMS, COMPARISONS
from synthtrial.datasets.dataset import Dataset
from synthtrial.inference.evidence import RowLedger
from synthtrial.inference.predictions import Predictions
from synthtrial.inference.scoring import SCORERS, balanced_accuracy
from synthtrial.inference.student import paired_differences


class Tally:
    """Call `add` once for each trial, in order and with the same arms, and then `tables`."""

    def __init__(self, dataset: Dataset, metric: str) -> None:
        self._dataset = dataset
        self._metric = SCORERS[metric]
        self._counts: list[tuple[int, int, int, int]] = []
        self._scores: list[tuple[float, float]] = []

    def add(self, arms: Mapping[str, Predictions]) -> None:
        if not self._counts:
            self._start(arms)
        ordered = [arms[arm] for arm in self._arms]
        rows = ordered[0].rows
        truth = self._dataset.labels[rows]
        predicted = np.array([arm.predicted for arm in ordered])
        self._ledger.add(rows, predicted)
        classes = len(self._dataset.classes)
        self._held_out += np.bincount(truth, minlength=classes)
        for arm, hits, recalled in zip(ordered, predicted == truth, self._recalled, strict=True):
            recalled += np.bincount(truth, hits, classes)
            self._counts.append((arm.trial, arm.n_train, len(rows), int(hits.sum())))
            self._scores.append((balanced_accuracy(truth, arm), self._metric(truth, arm)))

    def tables(self) -> dict[str, pd.DataFrame]:
        """The frames "trials", "differences", "recalls" and "evidence"."""
        trial, n_train, n_holdout, n_correct = np.array(self._counts, dtype=np.int64).T
        balanced, score = np.array(self._scores).T
        arms = len(self._arms)
        trials = len(trial) // arms
        by_arm = score.reshape(trials, arms)
        columns = {
            "trials": {
                "trial": trial,
                "arm": self._arms * trials,
                "n_train": n_train,
                "n_holdout": n_holdout,
                "n_correct": n_correct,
                "accuracy": n_correct / n_holdout,
                "balanced_accuracy": balanced,
                "score": score,
            },
            "differences": {
                "trial": np.repeat(trial[::arms], len(self._comparisons)),
                "comparison": self._comparisons * trials,
                "difference": paired_differences(
                    by_arm[:, self._first], by_arm[:, self._second]
                ).ravel(),
            },
            "recalls": {
                "arm": [arm for arm in self._arms for _ in self._dataset.classes],
                "class": list(self._dataset.classes) * arms,
                "n_holdout": np.tile(self._held_out, arms),
                "recall": (
                    self._recalled / np.where(self._held_out, self._held_out, np.nan)
                ).ravel(),
            },
            "evidence": {"comparison": self._comparisons, **self._ledger.summary()},
        }
        return {name: pd.DataFrame(table) for name, table in columns.items()}

    def _start(self, arms: Mapping[str, Predictions]) -> None:
        self._arms = [arm for arm in ARMS if arm in arms]
        self._comparisons = [name for name, pair in COMPARISONS.items() if set(pair) <= set(arms)]
        pairs = [COMPARISONS[name] for name in self._comparisons]
        places = [(self._arms.index(first), self._arms.index(second)) for first, second in pairs]
        self._first, self._second = np.transpose(places)
        dataset = self._dataset
        self._ledger = RowLedger(dataset.labels, dataset.groups, places)
        self._held_out = np.zeros(len(dataset.classes), dtype=np.int64)
        self._recalled = np.zeros((len(self._arms), len(dataset.classes)))
