"""What the holdout rows say about how much an accuracy difference depends on the dataset."""

from collections.abc import Sequence

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.inference.student import trial_variance


class RowLedger:
    """Running sums of each row's gain: 1 if only the first arm gets it right, -1 if the second.

    A unit is what was sampled independently: a row or, with groups, a whole group. Gains are
    weighted by one over the holdout's size, so a trial's add up to its accuracy difference.
    """

    def __init__(self, labels: Ints, groups: Ints | None, pairs: Sequence[tuple[int, int]]) -> None:
        """`pairs` holds the positions of each comparison's two arms."""
        self._labels = labels
        self._units = np.arange(len(labels)) if groups is None else groups
        self._first, self._second = np.transpose(pairs)
        units, classes = int(self._units.max()) + 1, int(labels.max()) + 1
        self._differences: list[Floats] = []
        self._weight, self._squared_weight = np.zeros((2, len(labels)))
        self._gain, self._weighted_gain, self._squared_gain = np.zeros((3, len(pairs), units))
        self._class_gain, self._false_calls = np.zeros((2, len(pairs), classes))

    def add(self, rows: Ints, predicted: Ints) -> None:
        """One trial: its holdout, and the predicted classes as arms x rows."""
        weight, truth = 1 / len(rows), self._labels[rows]
        wrong = (predicted != truth) * weight
        gains = wrong[self._second] - wrong[self._first]
        by_unit = _sums(self._units[rows], gains, self._gain.shape[1])
        false_calls = _sums(predicted, wrong, self._class_gain.shape[1])
        self._differences.append(gains.sum(axis=1))
        self._weight[rows] += weight
        self._squared_weight[rows] += weight**2
        self._gain += by_unit
        self._weighted_gain += weight * by_unit
        self._squared_gain += by_unit**2
        self._class_gain += _sums(truth, gains, self._class_gain.shape[1])
        self._false_calls += false_calls[self._first] - false_calls[self._second]

    def summary(self) -> dict[str, Floats]:
        """For each comparison, the terms that docs/statistics.md defines."""
        labels, units, trials = self._labels, self._units, len(self._differences)
        unit_sizes, class_sizes = np.bincount(units), np.bincount(labels)
        class_weight = np.bincount(labels, self._weight)
        class_mean = self._class_gain / np.where(class_weight, class_weight, 1)
        expected = _sums(units, class_mean[:, labels], len(unit_sizes))
        mix = expected - np.outer(class_mean @ class_sizes / len(labels), unit_sizes)

        # Class means are only known now, so the sums of centred gains are multiplied out.
        weight, squared_weight = (
            np.bincount(units, by_row) / np.maximum(unit_sizes, 1)
            for by_row in (self._weight, self._squared_weight)
        )
        same_trial = (
            self._squared_gain - 2 * expected * self._weighted_gain + expected**2 * squared_weight
        ).sum(axis=1)
        any_trials = ((self._gain - expected * weight) ** 2).sum(axis=1)

        classes = len(class_sizes)
        class_units = np.bincount(np.unique(units * np.int64(classes) + labels) % classes)
        held_sizes = class_sizes[class_weight > 0]
        evenness = len(held_sizes) ** 2 / (held_sizes.sum() * (1 / held_sizes).sum())
        rows_seen = self._rows_seen(weight > 0)
        return {
            "accuracy_variance": trial_variance(np.transpose(self._differences)),
            "row_variance": same_trial / trials,
            "row_covariance": (any_trials - same_trial) / max(trials * (trials - 1), 1),
            "class_mix": (mix**2).sum(axis=1) / len(labels) ** 2,
            "class_learning": (self._false_calls / trials) ** 2 @ (1 / np.maximum(class_units, 1)),
            "units_seen": np.full(len(rows_seen), np.count_nonzero(weight)),
            "rows_seen": rows_seen,
            "balanced_rows_seen": rows_seen * evenness,
        }

    def _rows_seen(self, seen: np.ndarray) -> Floats:
        """The n of the rule of three: the distinct rows held out.

        Groups on which the arms never differed count as one row each. The more groups show a
        difference, the better the variance is measured, and the nearer n comes to the rows.
        """
        quiet = np.count_nonzero(seen & (self._squared_gain == 0), axis=1)
        return np.minimum(np.count_nonzero(self._weight), seen.sum() ** 2 / np.maximum(quiet, 1))


def _sums(index: Ints, weights: Floats, size: int) -> Floats:
    """`np.bincount` for each row of `weights`."""
    offsets = size * np.arange(len(weights))[:, np.newaxis]
    flat = np.bincount((index + offsets).ravel(), weights.ravel(), size * len(weights))
    return np.asarray(flat, float).reshape(-1, size)
