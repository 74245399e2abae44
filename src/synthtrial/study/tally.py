"""Reduce one scope's predictions, trial by trial, to scores and to the evidence for contrasts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.base.errors import UserError
from synthtrial.config.arms import GUESSES, Fit
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.datasets.dataset import Dataset
from synthtrial.inference.evidence import Calls, Evidence, Ledger
from synthtrial.inference.predictions import Predictions, guessed
from synthtrial.inference.scoring import SCORERS, Scored, balanced_accuracy


class Tally:
    """Call `add` once for each trial, in order and with the same fits."""

    def __init__(self, dataset: Dataset, metrics: Sequence[str], positive: int) -> None:
        self._dataset, self.metrics, self._positive = dataset, metrics, positive
        self.classes = len(dataset.classes)
        self.fits: list[Fit] = []
        self._counts: list[np.ndarray] = []
        self._balanced: list[Floats] = []

    def add(self, fits: Mapping[Fit, Predictions]) -> None:
        if not self.fits:
            self._start(fits)
        dataset, own = self._dataset, [fits[fit] for fit in self.fits[: -len(GUESSES)]]
        rows, trial = own[0].rows, own[0].trial
        guess = guessed(trial, rows, dataset.class_sizes)
        own += [guess, replace(guess, predicted=np.full(len(rows), self._positive))]
        predicted, scores = (
            np.array([getattr(p, key) for p in own]) for key in ("predicted", "scores")
        )
        holdout = Scored(dataset.labels[rows], predicted, scores, self._positive)
        for name, ledger in self._ledgers.items():
            try:
                ledger.add(rows, *SCORERS[name](holdout))
            except UserError as error:
                raise UserError(f"`{name}` cannot score trial {trial}: {error}") from None
        self._held_out += holdout.actual
        self._recalled += holdout.correct
        self._called += holdout.called
        hits = (predicted[:, :, None] == np.arange(self.classes)).reshape(len(own), -1)
        hits = hits.astype(np.float32)
        self._agreed += hits @ hits.T
        self._by_margin |= scores.min(axis=(1, 2)) < 0
        self._balanced.append(balanced_accuracy(holdout)[0])
        sizes = [(trial, p.n_train, len(rows)) for p in own]
        self._counts.append(np.column_stack([sizes, holdout.right.sum(axis=1)]))

    def evidence(self) -> dict[str, Evidence]:
        one_holdout = self._dataset.fixed_holdout is not None
        others = np.maximum(self._held_out.sum() - self._held_out, 1)
        gives_up = self._by_margin & ((self._called - self._recalled) / others > 0.5).any(axis=1)
        rows = self._held_out.sum()
        largest, balanced = self.fits.index(GUESSES[0]), np.mean(self._balanced, axis=0)
        learned = balanced - balanced[largest]
        calls = Calls(self._called / rows, self._agreed / rows, learned, gives_up)
        return {
            name: own.evidence(one_holdout, calls, largest) for name, own in self._ledgers.items()
        }

    def columns(self, evidence: Mapping[str, Evidence]) -> dict[str, np.ndarray]:
        """The columns of the table "trials", each as trials x fits."""
        trial, n_train, n_holdout, n_correct = np.array(self._counts, np.int64).transpose(2, 0, 1)
        scores = {name: own.scores.T for name, own in evidence.items()}
        return {
            "trial": trial,
            "n_train": n_train,
            "n_holdout": n_holdout,
            "n_correct": n_correct,
            "accuracy": n_correct / n_holdout,
            "balanced_accuracy": np.array(self._balanced),
            "score": scores[self.metrics[0]],
        } | {name: scores[name] for name in self.metrics[1:]}

    def recalls(self, places: Sequence[int]) -> dict[str, np.ndarray]:
        """The columns of the table "recalls", for the fits at these places."""
        held = np.where(self._held_out, self._held_out, np.nan)
        return {
            "class": np.tile(np.array(self._dataset.classes, object), len(places)),
            "n_holdout": np.tile(self._held_out, len(places)),
            "recall": (self._recalled[list(places)] / held).ravel(),
        }

    def _start(self, fits: Mapping[Fit, Predictions]) -> None:
        self.fits, dataset = [*sorted(fits), *GUESSES], self._dataset
        self._ledgers = {
            name: Ledger(
                METRICS[name], dataset.labels, dataset.groups, self._positive, len(self.fits)
            )
            for name in self.metrics
        }
        self._held_out = np.zeros(len(dataset.classes), dtype=np.int64)
        self._recalled, self._called = np.zeros((2, len(self.fits), len(dataset.classes)))
        self._agreed = np.zeros((len(self.fits), len(self.fits)))
        self._by_margin = np.zeros(len(self.fits), dtype=bool)  # scores that are no probabilities
