"""No default may let the class mix, or a pair of guessers, pass for a result."""

import numpy as np
import pandas as pd
import pytest
from projects import blobs
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from synthtrial import UserError, compare
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.design import Design
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Trial


def rare(rows, share, gap=1.5, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < share * rows
    return rng.normal(size=(rows, 4)) + gap / 2 * y[:, None], y


def verdicts(study):
    return study.comparisons.set_index("comparison")["verdict"]


class IgnoresTheData:
    def fit(self, X, y):
        self.columns = X.shape[1]

    def sample(self, counts, rng):
        labels = np.repeat(list(counts), list(counts.values()))
        return rng.normal(size=(len(labels), self.columns)), labels


class RandomLabels:
    def fit(self, X, y):
        self.X = np.asarray(X)

    def sample(self, counts, rng):
        labels = np.repeat(list(counts), list(counts.values()))
        return rng.choice(self.X, len(labels)), labels


@pytest.mark.parametrize(
    ("sizes", "keys", "resolved"),
    [
        ([50, 50], {}, (100, ("accuracy",), "none")),
        ([200, 100], {}, (100, ("accuracy",), "none")),
        ([201, 100], {}, (100, ("balanced_accuracy",), "balanced")),
        (
            [9000, 1000],
            {"metric": ["accuracy", "auto"]},
            (30, ("accuracy", "balanced_accuracy"), "none"),
        ),
        ([90_000, 1000], {"metric": "f1"}, (15, ("f1",), "balanced")),
        ([90, 10], {"metric": "brier", "classifiers": "knn"}, (100, ("brier",), "none")),
        ([50, 50], {"generators": "mine.py:Mine"}, (15, ("accuracy",), "none")),
    ],
)
def test_what_auto_stands_for(sizes, keys, resolved):
    design = Design(**keys).resolved(sizes)
    assert (design.trials, design.metric, design.class_weight) == resolved


def test_a_rare_class_gets_a_fair_comparison_and_the_reason():
    study = compare(*rare(1000, 0.05))
    assert "worse" not in set(verdicts(study))
    assert study.recalls["recall"].min() > 0.6
    assert "balanced accuracy and even class weights, since one class holds over" in " ".join(
        study.notes["text"]
    )
    assert study.generation["generated_rows"].item() == 100 * 2000


def test_a_generator_that_ignores_the_data_cannot_replace_it():
    X, y = rare(5000, 0.08, gap=1)
    keys = {"generators": [IgnoresTheData], "per_class": "real", "curve": False}
    assert verdicts(compare(X, y, **keys))["generated-real"] == "worse"
    plain = compare(X, y, metric="accuracy", **keys)
    assert verdicts(plain)["generated-real"] == "uninformative"
    assert not plain.comparisons["no_worse"].any()
    assert "`metric: balanced_accuracy`" in repr(plain)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "f1"])
def test_a_good_classifier_beats_guessing_even_in_few_trials(metric):
    study = compare(*load_wine(return_X_y=True), trials=3, per_class="real", metric=metric)
    assert study.answers["informative"].all()
    assert "uninformative" not in set(study.comparisons["verdict"])


def test_a_table_of_constants_is_uninformative():
    study = compare(np.ones((2000, 2)), np.arange(2000) % 2, trials=5, independent=True)
    assert {*verdicts(study), *study.answers["answer"]} == {"uninformative"}
    assert not study.answers["use_generated"].any()


def test_random_labels_are_worse_at_15_trials():
    keys = {"generators": [RandomLabels], "arms": ["generated", "real"], "curve": False}
    study = compare(*rare(10_000, 0.5, gap=2.4), metric="roc_auc", per_class=1000, **keys)
    assert (study.config.trials, verdicts(study)["generated-real"]) == (15, "worse")


def test_the_control_explains_what_only_the_class_mix_gains():
    keys = {"per_class": "balance", "class_weight": "none", "trials": 30}
    study = compare(*rare(1500, 0.08), **keys)
    assert verdicts(study).to_dict() == {"mixed-real": "better", "mixed-control": "equivalent"}
    (answer,) = study.answers.itertuples()
    assert (answer.answer, answer.by_control) == ("yes", True)
    assert "which explains most of it" in repr(study)


def test_the_original_design_gives_the_first_releases_counts():
    X, y = load_wine(return_X_y=True)
    trials = compare(X, y, name="wine", trials=15, per_class=1000, metric="accuracy").trials
    found = trials.groupby("arm")["n_correct"].agg(list)
    assert found["mixed"] == [31, 35, 35, 35, 35, 35, 34, 35, 35, 34, 34, 35, 34, 35, 34]
    assert found["real"] == [32, 33, 34, 35, 33, 34, 32, 34, 33, 32, 33, 33, 34, 34, 33]


@pytest.mark.parametrize("columns", [4, 80])
@pytest.mark.parametrize("arm", ["real", "mixed", "control"])
def test_weighted_and_repeated_rows_agree_with_libsvm(arm, columns):
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.2
    dataset = dataset_from_memory("d", rng.normal(size=(300, columns)) + 0.4 * y[:, None], y)
    trial = Trial(dataset, partition(dataset, 0, 0, 0.3), 0, balanced=True)
    drawn = trial.generate(GeneratorConfig(name="gaussian"), "150").rows
    libsvm = make_pipeline(
        StandardScaler(), SVC(kernel="linear", class_weight="balanced", tol=1e-6)
    )
    ours, theirs = (
        trial.train_control(model, "150") if arm == "control" else trial.train(model, [arm], drawn)
        for model in (ClassifierConfig(name="svm"), libsvm)
    )
    assert np.mean(ours[arm].predicted == theirs[arm].predicted) >= 0.98
    assert np.corrcoef(ours[arm].scores[:, 1], theirs[arm].scores[:, 1])[0, 1] > 0.98


class Counts:
    """Predicts nothing, and notes the class counts that it is given."""

    seen = []  # noqa: RUF012

    def fit(self, X, y):
        self.seen.append((np.bincount(y).tolist(), len(np.unique(X, axis=0))))

    def predict(self, X):
        return np.zeros(len(X), int)


def test_the_control_has_the_mixed_arms_counts_and_only_real_rows():
    compare(*rare(100, 0.4), trials=2, per_class=70, classifiers=[Counts], curve=False)
    mixed, _, real, control = Counts.seen[:4]
    assert (mixed, real, control) == (([118, 102], 220), ([48, 32], 80), ([118, 102], 80))


@pytest.mark.parametrize(
    "classifier",
    [
        *({"name": name} for name in ("svm", "rbf_svm", "logistic", "knn")),
        {"name": "random_forest", "params": {"n_estimators": 10, "min_samples_leaf": 20}},
        {"name": "gradient_boosting", "params": {"max_iter": 5}},
        *(LinearDiscriminantAnalysis(), KNeighborsClassifier(25), NearestCentroid()),
    ],
    ids=lambda given: given["name"] if isinstance(given, dict) else type(given).__name__,
)
def test_class_weights_reach_every_kind_of_classifier(classifier):
    keys = {"trials": 2, "per_class": "real", "arms": ["mixed", "real"], "curve": False}
    recalls = compare(
        *rare(1000, 0.1, gap=1), classifiers=[classifier], control=False, **keys
    ).recalls
    assert recalls["recall"].min() > 0.3


def test_several_metrics_come_from_one_set_of_fits():
    X, y = rare(300, 0.4)
    keys = {"classifiers": "logistic", "trials": 4, "per_class": 20}
    both = compare(X, y, metric=["log_loss", "f1"], **keys)
    alone = compare(X, y, metric="f1", **keys).comparisons.drop(columns="decides")
    listed = both.comparisons.query("not decides").drop(columns="decides").reset_index(drop=True)
    pd.testing.assert_frame_equal(listed, alone)
    # A loss is better when lower, and a gain is positive where it is for the better.
    for row in both.answers.itertuples():
        assert (row.metric, row.gain) == ("log_loss", pytest.approx(row.real_score - row.score))


def test_positive_is_the_rarer_class_unless_it_is_given():
    X, y = rare(300, 0.35)
    keys = {"trials": 2, "per_class": 20, "metric": "f1"}
    usual, same, other = (
        compare(X, y, positive=p, **keys).trials["score"] for p in (None, True, False)
    )
    assert usual.equals(same)
    assert other.mean() > usual.mean()


@pytest.mark.parametrize("classifier", ["svm", SVC()], ids=str)
def test_a_metric_that_needs_probabilities_is_refused_without_them(classifier):
    with pytest.raises(UserError, match="`log_loss` needs probabilities"):
        compare(blobs(), "label", metric="log_loss", classifiers=[classifier], generators=[object])
