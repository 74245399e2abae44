"""Each metric's score against scikit-learn's, and its rows' parts against their definition."""

import warnings

import numpy as np
import pytest
from sklearn import metrics as oracle

from synthtrial import UserError
from synthtrial.inference.scoring import SCORERS, Scored, roc_auc

BY_CLASS = {
    "accuracy": oracle.accuracy_score,
    "balanced_accuracy": oracle.balanced_accuracy_score,
    "macro_f1": lambda y, p, **w: oracle.f1_score(y, p, average="macro", **w),
    "f1": lambda y, p, **w: oracle.f1_score(y == 1, p == 1, **w),
    "mcc": oracle.matthews_corrcoef,
}
BY_SCORE = {
    "roc_auc": lambda y, s, **w: oracle.roc_auc_score(
        y, s[:, 1] if s.shape[1] == 2 else s, multi_class="ovr", **w
    ),
    "average_precision": lambda y, s, **w: oracle.average_precision_score(y == 1, s[:, 1], **w),
    "log_loss": oracle.log_loss,
    "brier": oracle.brier_score_loss,
}


def scored(truth, scores):
    return Scored(truth, scores.argmax(axis=1)[None], scores[None])


def expected(metric, truth, scores, **weights):
    if metric in BY_CLASS:
        return BY_CLASS[metric](truth, scores.argmax(axis=1), **weights)
    return BY_SCORE[metric](truth, scores, **weights)


def test_every_metric_has_an_oracle():
    assert {*BY_CLASS, *BY_SCORE} == set(SCORERS)


@pytest.mark.parametrize("metric", BY_CLASS)
def test_agrees_with_scikit_learn_when_classes_are_absent_on_either_side(metric):
    rng = np.random.default_rng(0)
    for _ in range(60):
        rows, classes = rng.integers(1, 12), rng.integers(2, 6)
        truth, scores = rng.integers(classes, size=rows), rng.random((rows, classes))
        scores += rng.random(classes)
        with warnings.catch_warnings(action="ignore"):
            wanted = expected(metric, truth, scores)
        assert SCORERS[metric](scored(truth, scores))[0] == pytest.approx([wanted])


@pytest.mark.parametrize("metric", BY_SCORE)
@pytest.mark.parametrize("classes", [2, 3, 5])
def test_agrees_with_scikit_learn_on_tied_probabilities(metric, classes):
    rng, truth = np.random.default_rng(classes), np.arange(40) % classes
    for _ in range(5):
        scores = rng.multinomial(4, np.full(classes, 1 / classes), 40) / 4
        found = SCORERS[metric](scored(truth, scores))[0]
        assert found == pytest.approx([expected(metric, truth, scores)])


@pytest.mark.parametrize("metric", SCORERS)
@pytest.mark.parametrize("classes", [2, 3])
def test_moving_weight_between_rows_of_a_class_moves_the_score_by_their_parts(metric, classes):
    rng, truth = np.random.default_rng(1), np.arange(24) % classes
    scores = rng.dirichlet(np.ones(classes), 24)
    (parts,) = SCORERS[metric](scored(truth, scores))[1]
    for row in range(classes, 14):
        step = 1e-6 * (np.eye(24)[row] - np.eye(24)[row % classes])
        up, down = (expected(metric, truth, scores, sample_weight=1 + s) for s in (step, -step))
        assert (up - down) / 2e-6 == pytest.approx(parts[row] - parts[row % classes], abs=1e-6)


def test_mcc_of_a_large_holdout_does_not_overflow():
    truth = np.arange(400_000) % 2
    assert SCORERS["mcc"](scored(truth, np.eye(2)[truth]))[0] == pytest.approx([1])


def test_roc_auc_averages_over_the_classes_in_the_holdout():
    scores, truth = np.random.default_rng(0).random((20, 4)), np.array([0, 3] * 10)
    wanted = np.mean([oracle.roc_auc_score(truth == k, scores[:, k]) for k in (0, 3)])
    assert roc_auc(scored(truth, scores))[0] == pytest.approx([wanted])


def test_roc_auc_of_one_class_is_refused():
    with pytest.raises(UserError, match="holds out only one"):
        roc_auc(scored(np.zeros(3, dtype=int), np.ones((3, 2))))
