import numpy as np
import pytest
from projects import blobs
from sklearn.svm import SVC

from synthtrial import UserError
from synthtrial.classifiers.svm.rbf import RbfSVM, rbf_svm


@pytest.mark.parametrize(
    ("rows", "columns", "classes", "params"),
    [
        (40, 3, 2, {}),
        (2000, 6, 2, {}),
        (1500, 4, 5, {"C": 20}),
        (900, 100, 3, {"gamma": 0.003}),
        (800, 2, 2, {"gamma": 30, "C": 0.1}),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_it_agrees_with_libsvm(rows, columns, classes, params, weighted):
    table = blobs(rows + 1000, columns, classes, gap=2 / columns**0.5)
    y, X = table.pop("label").to_numpy(), table.to_numpy()
    weights = np.where(y[:rows] == "class 0", 3.0, 0.5) if weighted else None
    ours, theirs = (
        model.fit(X[:rows], y[:rows], sample_weight=weights)
        for model in (RbfSVM(**params), SVC(break_ties=True, **params))
    )
    assert np.mean(ours.predict(X[rows:]) == theirs.predict(X[rows:])) >= 0.995
    gaps = np.abs(ours.decision_function(X[rows:]) - theirs.decision_function(X[rows:]))
    assert np.quantile(gaps, 0.99) < 0.02


def test_other_parameters_go_to_scikit_learn():
    assert isinstance(rbf_svm(C=2, gamma=0.1), RbfSVM)
    assert rbf_svm(gamma="auto").get_params()["break_ties"]
    with pytest.raises(UserError, match='Did you mean "gamma"'):
        rbf_svm(gama=1)
