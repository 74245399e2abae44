import numpy as np
import pandas as pd
import pytest
from projects import blobs
from sklearn.base import clone
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, NuSVC

from synthtrial import UserError, compare
from synthtrial.classifiers.choosing import make_classifier
from synthtrial.classifiers.outside import fit_and_score
from synthtrial.classifiers.svm.pairwise import PairwiseSVM
from synthtrial.config.components import ClassifierConfig

MODELS = [
    RandomForestClassifier(4, random_state=0),
    ExtraTreesClassifier(4, random_state=0),
    GradientBoostingClassifier(n_estimators=3, random_state=0),
    HistGradientBoostingClassifier(max_iter=3),
    KNeighborsClassifier(4),
    LogisticRegression(),
    MLPClassifier(3, solver="lbfgs", tol=0.1, random_state=0),
    RidgeClassifier(),
    SVC(),
    SVC(break_ties=True),
    NuSVC(),
    make_pipeline(StandardScaler(copy=False), SVC(decision_function_shape="ovo")),
]


def problem(classes, rows=90):
    table = blobs(rows=rows + 200, classes=classes, gap=0.5)
    X, y = table.drop(columns="label").to_numpy() * 2 + 1, pd.factorize(table["label"])[0]
    return X[:rows].copy(), y[:rows], X[rows:].copy(), y[rows:]


def scored(entry, X, y, holdout, classes, seed=0):
    entry = ClassifierConfig(name=entry) if isinstance(entry, str) else entry
    return fit_and_score(
        make_classifier(entry, seed), X.copy(), y, holdout, list(map(str, range(classes)))
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_predictions_and_rankings_are_scikit_learns(model, classes):
    X, y, holdout, truth = problem(classes)
    before = holdout.copy()
    predicted, scores = scored(model, X, y, holdout, classes)
    np.testing.assert_array_equal(holdout, before)
    fitted = clone(model).fit(X, y)
    np.testing.assert_array_equal(predicted, fitted.predict(holdout.copy()))
    if classes == 2:
        area = roc_auc_score(truth, scores[:, 1] - scores[:, 0])
        assert area == pytest.approx(get_scorer("roc_auc")(fitted, holdout, truth))
    else:
        assert (scores.argmax(axis=1) == predicted).mean() > 0.9


def test_a_model_with_its_own_threshold_is_asked_for_its_predictions():
    X, y, holdout, _ = problem(2)
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.7)
    predicted, scores = scored(model, X, y, holdout, 2)
    np.testing.assert_array_equal(predicted, model.fit(X, y).predict(holdout))
    assert (predicted != scores.argmax(axis=1)).any()


def test_the_holdout_is_scored_once_where_scores_decide(monkeypatch):
    X, y, holdout, _ = problem(2)
    monkeypatch.setattr(SVC, "predict", lambda *_: pytest.fail("scored twice"))
    assert set(scored(make_pipeline(StandardScaler(), SVC()), X, y, holdout, 2)[0]) == {0, 1}


@pytest.mark.parametrize("name", ["rbf_svm", "logistic", "knn"])
def test_units_do_not_matter_to_distance_based_built_ins(name):
    X, y, holdout, _ = problem(3)
    units = np.array([1024.0, 1, 2**-20])
    plain, scaled = (scored(name, X * unit, y, holdout * unit, 3)[0] for unit in (1, units))
    np.testing.assert_array_equal(plain, scaled)


@pytest.mark.parametrize("name", list(ClassifierConfig.BUILT_IN)[1:])
def test_built_ins_learn_from_four_rows_and_score_an_absent_class_lowest(name):
    X, y = np.array([[0.0], [1], [10], [11]]), np.array([0, 0, 2, 2])
    predicted, scores = scored(name, X, y, X, 3)
    assert predicted.tolist() == y.tolist()
    assert np.isfinite(scores).all()
    assert (scores[:, 1] == scores.min(axis=1)).all()


class Guessing:
    def fit(self, X, y):
        self.labels = y

    def predict(self, X):
        return np.random.choice(self.labels, len(X))  # noqa: NPY002


@pytest.mark.parametrize(
    "model", [Guessing, make_pipeline(StandardScaler(), BaggingClassifier(n_estimators=2))]
)
def test_the_trials_seed_decides_a_random_classifier(model):
    X, y, holdout, _ = problem(2)
    first, again, other = (scored(model, X, y, holdout, 2, seed)[1] for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other).any()


def test_unset_seeds_are_set_apart_and_the_users_object_is_left_alone():
    members = [("a", RandomForestClassifier()), ("b", RandomForestClassifier())]
    given = VotingClassifier([*members, ("c", RandomForestClassifier(random_state=99))])
    made = make_classifier(given, 5).estimator
    assert [member.random_state for _, member in made.estimators] == [5, 6, 99]
    assert members[0][1].random_state is None


def test_an_earlier_fit_on_all_rows_is_forgotten():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 5)), rng.integers(2, size=300)
    fitted = RandomForestClassifier(5, warm_start=True).fit(X, y)
    study = compare(X, y, trials=2, per_class=10, classifiers=[fitted])
    assert study.trials["accuracy"].max() < 0.7


def test_use_names_a_class_a_function_or_an_instance(tmp_path):
    (tmp_path / "models.py").write_text(
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.svm import SVC\n"
        "def build(cost): return make_pipeline(SVC(C=cost))\n"
        "MODEL = build(1.0)\n"
    )
    entries = [
        {"name": "class", "use": "sklearn.svm:SVC", "params": {"C": 0.3}},
        {"name": "function", "use": f"{tmp_path}/models.py:build", "params": {"cost": 0.3}},
        {"name": "instance", "use": f"{tmp_path}/models.py:MODEL", "params": {"svc__C": 0.3}},
    ]
    X, y, holdout, _ = problem(2)
    expected = SVC(C=0.3).fit(X, y).decision_function(holdout)
    for entry in entries:
        scores = scored(ClassifierConfig(**entry), X, y, holdout, 2)[1]
        np.testing.assert_allclose(scores, np.column_stack([-expected, expected]))


def test_svm_stays_the_studys_own():
    assert make_classifier(ClassifierConfig(name="svm", params={"C": 2}), 0) == PairwiseSVM(2)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "svm", "params": {"c": 1}}, 'no parameter "c". Did you mean "C"'),
        ({"name": "knn", "params": {"neighbors": 1}}, 'Did you mean "n_neighbors"'),
        ({"name": "logistic", "params": {"C": -1}}, "The 'C' parameter of LogisticRegression"),
        ("sklearn.svm:SCV", 'sklearn.svm has no "SCV"'),
        (StandardScaler(), "StandardScaler is not a classifier"),
        (LinearRegression(), "Is it a classifier"),
    ],
)
def test_mistakes_give_one_short_message(entry, message):
    with pytest.raises(UserError, match=message):
        compare(blobs(), "label", trials=2, per_class=5, classifiers=[entry])
