"""The evidence for one classifier, share of the real rows and metric, and its stored table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.config.arms import GUESSES, Fit
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.best_of import LargestT, Noise
from synthtrial.inference.contrasts import Contrasts, Terms, contrast
from synthtrial.inference.evidence import Calls, Evidence

_BY_ARM = ("scores", "same_trial", "mean_trial", "class_parts", "rows_seen", "ties", "skill")
_CALLS = ("shares", "agreement", "learned", "gives_up")


@dataclass(frozen=True)
class Scoped:
    classifier: str
    real_fraction: float
    fits: Sequence[Fit]
    evidence: Evidence
    n_train: Floats  # each fit's real training rows, in the mean trial
    balanced_accuracy: Floats
    n_holdout: float

    @cached_property
    def places(self) -> dict[Fit, int]:
        return {fit: place for place, fit in enumerate(self.fits)}

    @cached_property
    def means(self) -> Floats:
        return self.evidence.scores.mean(axis=1)

    @cached_property
    def merits(self) -> Floats:
        """The mean scores, turned so that more is better, and rounded so that equal ones tie."""
        return (self.evidence.metric.sign * self.means).round(12)

    def of_arm(self, arm: str) -> list[int]:
        return [place for place, fit in enumerate(self.fits) if fit.arm == arm]

    def gains(self, first: Any, second: Any) -> Contrasts:
        """How much better each of the `first` fits is than its `second`, also under a loss."""
        return contrast(self.evidence, Terms.differences(first, second, self.evidence.metric.sign))

    def skill(self, fits: Any) -> Contrasts:
        """How much better each of these fits is than the best constant prediction."""
        guess = max((self.places[fit] for fit in GUESSES), key=self.merits.__getitem__)
        terms = Terms.differences(fits, guess, self.evidence.metric.sign)
        return contrast(self.evidence, terms, against_guess=True)

    def largest_t(self, contrasts: Contrasts) -> LargestT:
        return LargestT(contrasts, self._noise)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self.evidence)

    def records(self) -> Iterator[dict[str, Any]]:
        """Its rows of the table "evidence", one for each fit."""
        own = self.evidence
        for place, fit in enumerate(self.fits):
            yield {
                "classifier": self.classifier,
                "real_fraction": self.real_fraction,
                "metric": own.metric.name,
                **fit._asdict(),
                "n_train": self.n_train[place],
                "n_holdout": self.n_holdout,
                "balanced_accuracy": self.balanced_accuracy[place],
                **{name: getattr(own, name)[place] for name in _BY_ARM},
                **{name: getattr(own.calls, name)[place] for name in _CALLS},
                "class_units": own.class_units,
                "units_seen": own.units_seen,
                "one_holdout": own.one_holdout,
            }


def read_scopes(table: pd.DataFrame) -> Iterator[Scoped]:
    """Undo `Scoped.records`."""
    columns = {name: column.to_numpy() for name, column in table.items()}
    keys = zip(
        *(table[key].tolist() for key in ("classifier", "real_fraction", "metric")), strict=True
    )
    members: dict[Any, list[int]] = {}
    for row, key in enumerate(keys):
        members.setdefault(key, []).append(row)
    for (classifier, share, metric), rows in members.items():
        own = {name: column[rows] for name, column in columns.items()}
        evidence = Evidence(
            metric=METRICS[metric],
            **{name: np.stack(own[name]) for name in _BY_ARM},
            calls=Calls(*(np.stack(own[name]) for name in _CALLS)),
            class_units=own["class_units"][0],
            units_seen=int(own["units_seen"][0]),
            one_holdout=bool(own["one_holdout"][0]),
        )
        fits = list(map(Fit, *(own[name] for name in Fit._fields)))
        yield Scoped(
            classifier,
            share,
            fits,
            evidence,
            own["n_train"],
            own["balanced_accuracy"],
            own["n_holdout"][0],
        )
