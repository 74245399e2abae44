"""What training leaves behind: each holdout row's predicted class and class scores."""

from dataclasses import dataclass

from synthtrial.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Predictions:
    """One arm of one trial. Classes are indices into the dataset's `classes`."""

    trial: int
    n_train: int  # real training rows of the trial, whichever arm this is
    rows: Ints  # the holdout's positions in the dataset, ascending
    predicted: Ints
    scores: Floats  # holdout rows x classes, float32; larger means likelier
