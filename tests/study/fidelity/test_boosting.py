import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from synthtrial.study.fidelity import boosting


def test_the_scores_are_scikit_learns_on_the_same_bins():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(4000, 4))
    truth = rows[:, 0] * rows[:, 1] + rows[:, 2] + rng.logistic(size=4000) > 0
    bins, truth, weights = boosting.binned(rows, 3000), truth[:3000], rng.uniform(0.5, 2, 3000)
    weights[truth] *= weights[~truth].sum() / weights[truth].sum()  # so that both start from 0
    model = HistGradientBoostingClassifier(
        max_iter=boosting.ROUNDS,
        max_depth=boosting.DEPTH,
        learning_rate=boosting.RATE,
        l2_regularization=boosting.RIDGE,
        min_samples_leaf=1,
    )
    with threadpool_limits(1):
        expected = model.fit(bins[:3000], truth, weights).decision_function(bins[:3000])
    ours = boosting.boosted_scores(np.vstack([bins[:3000]] * 2), truth, weights)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def test_the_area_is_scikit_learns_with_weights_and_ties():
    rng = np.random.default_rng(0)
    scores, weights = rng.integers(9, size=(2, 50)) + np.c_[[0, 2]], rng.dirichlet([1] * 50, 2)
    expected = roc_auc_score(np.arange(100) // 50, scores.ravel(), sample_weight=weights.ravel())
    area = boosting.area_under_curve(scores[0], weights[0], scores[1], weights[1])
    assert area == pytest.approx(expected)
