"""What training leaves behind: each holdout row's predicted class and class scores."""

from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Predictions:
    """One arm of one trial. Classes are indices into the dataset's `classes`."""

    trial: int
    n_train: int  # real training rows of the trial, whichever arm this is
    rows: Ints  # the holdout's positions in the dataset, ascending
    predicted: Ints
    scores: Floats  # holdout rows x classes, float32; larger means likelier


def guessed(trial: int, rows: Ints, class_sizes: Ints) -> Predictions:
    """What can be said without looking at a row: the largest class, and the classes' shares."""
    total = int(class_sizes.sum())
    scores = np.broadcast_to(
        (class_sizes / total).astype(np.float32), (len(rows), len(class_sizes))
    )
    return Predictions(trial, total, rows, np.full(len(rows), class_sizes.argmax()), scores)
