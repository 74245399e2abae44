import warnings

import numpy as np
import pytest
from sklearn import metrics as oracle

from synthtrial import UserError
from synthtrial.inference.predictions import Predictions
from synthtrial.inference.scoring import SCORERS, roc_auc

ORACLES = {
    "accuracy": oracle.accuracy_score,
    "balanced_accuracy": oracle.balanced_accuracy_score,
    "macro_f1": lambda truth, predicted: oracle.f1_score(truth, predicted, average="macro"),
    "mcc": oracle.matthews_corrcoef,
}


def scored(scores):
    scores = np.asarray(scores, dtype=np.float32)
    return Predictions(7, 100, np.arange(len(scores)), scores.argmax(axis=1), scores)


@pytest.mark.parametrize("metric", ORACLES)
def test_agrees_with_scikit_learn_when_classes_are_absent_on_either_side(metric):
    rng = np.random.default_rng(0)
    for _ in range(60):
        rows, classes = rng.integers(1, 12), rng.integers(2, 6)
        truth = rng.integers(classes, size=rows)
        predictions = scored(rng.random((rows, classes)) + rng.random(classes))
        with warnings.catch_warnings(action="ignore"):
            expected = ORACLES[metric](truth, predictions.predicted)
        assert SCORERS[metric](truth, predictions) == pytest.approx(expected)


def test_mcc_of_a_large_holdout_does_not_overflow():
    truth = np.arange(400_000) % 2
    assert SCORERS["mcc"](truth, scored(np.eye(2)[truth])) == 1


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_roc_auc_agrees_with_scikit_learn_on_tied_probabilities(classes):
    rng = np.random.default_rng(classes)
    truth = np.arange(40) % classes
    for _ in range(5):
        scores = rng.multinomial(4, np.full(classes, 1 / classes), 40) / 4
        given = scores[:, 1] if classes == 2 else scores
        expected = oracle.roc_auc_score(truth, given, multi_class="ovr")
        assert roc_auc(truth, scored(scores)) == pytest.approx(expected)


def test_roc_auc_averages_over_the_classes_in_the_holdout():
    scores = np.random.default_rng(0).random((20, 4))
    truth = np.array([0, 3] * 10)
    expected = np.mean([oracle.roc_auc_score(truth == k, scores[:, k]) for k in (0, 3)])
    assert roc_auc(truth, scored(scores)) == pytest.approx(expected)


def test_roc_auc_of_one_class_names_the_trial():
    with pytest.raises(UserError, match="trial 7 holds out only one"):
        roc_auc(np.zeros(3, dtype=int), scored(np.ones((3, 2))))
