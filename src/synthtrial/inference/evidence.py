"""What the holdouts say about some arms under one metric: all that any contrast of them needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints, inverse, sums_by
from synthtrial.config.catalog.metrics import Metric


@dataclass(frozen=True)
class Calls:
    """Which classes the arms predict, over all holdout rows. No metric changes that."""

    shares: Floats  # arms x classes
    agreement: Floats  # arms x arms: the share of the rows that both give one class
    learned: Floats  # each arm's balanced accuracy, less that of a guess
    gives_up: Bools  # whether an arm is an SVM, or the like, that calls most rows one class


@dataclass(frozen=True)
class Evidence:
    """A unit is what was sampled independently: a row, or a whole group.

    A unit's residual in a trial is the sum of its rows' parts in the score, each less its class's
    mean part, and 0 where the unit trained. The matrices are arms x arms.
    """

    metric: Metric
    scores: Floats  # arms x trials
    same_trial: Floats  # the products of residuals, summed over units, in the mean trial
    mean_trial: Floats  # the same for each unit's mean residual over the trials
    class_parts: Floats  # arms x classes: the parts of a class's rows, summed, in the mean trial
    rows_seen: Floats  # the n of the least width, for each pair of arms
    ties: Floats  # for each pair of arms, the share of the least width that applies
    calls: Calls
    skill: Floats  # how much better an arm scores than always predicting the largest class
    class_units: Ints  # the units that have a row of the class
    units_seen: int  # the distinct units that were ever held out
    one_holdout: bool  # whether every trial has the same training rows and holdout

    @property
    def trials(self) -> int:
        return self.scores.shape[1]

    @cached_property
    def between_trials(self) -> Floats:
        """The covariance of the arms' scores over the trials."""
        deviations = self.scores - self.scores.mean(axis=1, keepdims=True)
        return deviations @ deviations.T / max(self.trials - 1, 1)


class Ledger:
    """Running sums. Class means are known only at the end, so the residuals are multiplied out."""

    def __init__(
        self, metric: Metric, labels: Ints, groups: Ints | None, positive: int, arms: int
    ) -> None:
        self._metric, self._labels, self._groups, self._positive = metric, labels, groups, positive
        self._units = np.arange(len(labels)) if groups is None else groups
        classes = int(labels.max()) + 1
        self._scores: list[Floats] = []
        self._shares = np.zeros(len(labels))  # each row's share of its class in the holdouts
        self._unit_parts = np.zeros((int(self._units.max()) + 1, arms))
        self._class_parts, self._parts_by_shares = np.zeros((2, arms, classes))
        self._squared_parts = np.zeros((arms, arms))
        self._squared_shares = np.zeros((classes, classes))

    def add(self, rows: Ints, scores: Floats, parts: Floats) -> None:
        """One trial: its holdout, each arm's score, and the rows' parts in it as arms x rows."""
        truth, classes = self._labels[rows], len(self._squared_shares)
        sizes = np.bincount(truth, minlength=classes)
        shares, of_classes = 1 / sizes[truth], sums_by(truth, parts, classes)
        self._scores.append(scores)
        self._shares[rows] += shares
        self._class_parts += of_classes
        if self._groups is None:
            units, per_row = rows, inverse(sizes)
            self._parts_by_shares += of_classes * per_row
            self._squared_shares += np.diag(per_row)
        else:
            units, places = np.unique(self._groups[rows], return_inverse=True)
            parts = sums_by(places, parts, len(units))
            unit_shares = np.bincount(places * classes + truth, shares, len(units) * classes)
            unit_shares = unit_shares.reshape(-1, classes)
            self._parts_by_shares += parts @ unit_shares
            self._squared_shares += unit_shares.T @ unit_shares
        self._unit_parts[units] += parts.T
        self._squared_parts += parts @ parts.T

    def evidence(self, one_holdout: bool, calls: Calls, largest: int) -> Evidence:
        """`largest` is the place of the arm that always predicts the largest class."""
        scores = np.array(self._scores).T
        labels, units, trials = self._labels, self._units, len(self._scores)
        classes, seen = len(self._squared_shares), self._shares > 0
        # A class that some holdouts lack has its mean taken over the others.
        means = self._class_parts / np.maximum(np.bincount(labels, self._shares), 1)
        crossed = self._parts_by_shares @ means.T
        same = self._squared_parts - crossed - crossed.T + means @ self._squared_shares @ means.T
        expected = sums_by(units, means[:, labels] * self._shares, len(self._unit_parts))
        residuals = (self._unit_parts.T - expected) / trials
        pairs = np.unique(units[seen] * np.int64(classes) + labels[seen])
        held, is_loss = np.unique(units[seen]), self._metric.needs_probabilities
        ties: Floats = np.ones(same.shape)
        if is_loss or self._groups is not None:
            ties = _ties(self._unit_parts[held])
        return Evidence(
            metric=self._metric,
            scores=scores,
            calls=calls,
            skill=self._metric.sign * (scores - scores[largest]).mean(axis=1),
            same_trial=same / trials,
            mean_trial=residuals @ residuals.T,
            class_parts=self._class_parts / trials,
            rows_seen=self._rows_seen(seen, len(held), ties),
            ties=ties if is_loss else np.ones(same.shape),
            class_units=np.bincount(pairs % classes, minlength=classes),
            units_seen=len(held),
            one_holdout=one_holdout,
        )

    def _rows_seen(self, seen: Bools, units: int, ties: Floats) -> Floats:
        """The distinct rows held out, but fewer where they come in groups or uneven classes.

        Groups on which two arms never differed count as one row each. The more groups show a
        difference, the better the variance is measured, and the nearer n comes to the rows.
        """
        rows = np.minimum(float(seen.sum()), units / np.maximum(ties, 1 / units))
        sizes = np.bincount(self._labels[seen], minlength=len(self._squared_shares))
        if self._metric.needs_positive:
            return rows * max(sizes[self._positive], 1) / sizes.sum()
        sizes = sizes[sizes > 0]
        evenness = len(sizes) ** 2 / (sizes.sum() * (1 / sizes).sum())
        return rows * evenness if self._metric.by_class else rows


def _ties(parts: Floats) -> Floats:
    """For each pair of arms, the share of the units whose parts never differed."""
    return np.array([(parts == parts[:, [arm]]).mean(axis=0) for arm in range(parts.shape[1])])
