import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from projects import blobs
from scipy import stats
from sklearn.covariance import ledoit_wolf_shrinkage

from synthtrial import UserError, compare
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.generators.making import make_generator
from synthtrial.generators.shrunk import ledoit_wolf
from synthtrial.generators.spread import standardized
from synthtrial.testing import check_generator

NAMES = tuple(GeneratorConfig.BUILT_IN)


def drawn(name, rows, count, seed=0, **params):
    generator = make_generator(GeneratorConfig(name=name, params=params))
    return generator.fit(rows, np.zeros(len(rows), int)).sample({0: count}, seed)[0]


def correlated(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + 3


def table_of(kind):
    table = blobs(rows=45, columns=120 if kind == "wide" else 3, classes=3, gap=4.0)
    if kind == "categorical":
        kinds = np.random.default_rng(0).choice(["p", "q", "r"], len(table))
        table = table.assign(kind=kinds, x1=table["x1"].mask(table.index % 9 == 0))
    if kind == "tiny_class":
        table.loc[:2, "label"] = ["pair", "pair", "single"]
    return table


@pytest.mark.parametrize("name", NAMES)
def test_every_built_in_passes_the_authors_check(name):
    check_generator(name)


def test_every_generator_runs_with_every_classifier():
    table = table_of("categorical")
    table.loc[:2, "label"] = ["pair", "pair", "single"]
    small = {"random_forest": {"n_estimators": 5}, "gradient_boosting": {"max_iter": 3}}
    classifiers = [
        {"name": n, "params": small.get(n, {})} for n in tuple(ClassifierConfig.BUILT_IN)
    ]
    study = compare(
        table,
        "label",
        trials=2,
        per_class=12,
        curve=False,
        generators=NAMES,
        classifiers=classifiers,
    )
    accuracy = study.trials.groupby(["generator", "classifier", "arm"])["accuracy"].mean()
    assert len(accuracy) == len(NAMES) * 6 * 4
    assert accuracy.min() > 1 / 3


@pytest.mark.full
@pytest.mark.parametrize("kind", ["numeric", "categorical", "wide", "tiny_class"])
def test_every_pair_runs_with_its_defaults_on_every_kind_of_table(kind):
    keys = {"generators": NAMES, "classifiers": tuple(ClassifierConfig.BUILT_IN)}
    study = compare(table_of(kind), "label", trials=2, per_class=30, **keys)
    assert len(study.comparisons) == len(NAMES) * 6 * 4
    assert study.comparisons["mean_a"].min() > 1 / 3


@pytest.mark.parametrize("name", NAMES)
def test_a_frame_keeps_its_types_constants_and_categories(name):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": rng.normal(size=21), "code": pd.Categorical(rng.choice([0, 2], 21)), "flat": 0.1}
    )
    generator = make_generator(GeneratorConfig(name=name)).fit(table, ["a"] * 20 + ["b"])
    rows, labels = generator.sample({"a": 200, "b": 3}, rng)
    assert labels.tolist() == ["a"] * 200 + ["b"] * 3
    assert rows.dtypes.equals(table.dtypes)
    assert set(rows["code"]) == {0, 2}
    assert (rows["flat"] == 0.1).all()
    assert (rows["x"][200:] == table["x"][20]).all()


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.full] * (n in ("cart", "arf"))) for n in NAMES]
)
def test_wide_rows_never_become_a_square_matrix(name):
    rows = np.random.default_rng(0).normal(size=(30, 10_000))
    drawn(name, rows[:, :20], 1)  # imports are not counted
    tracemalloc.start()
    shape = drawn(name, rows, 40).shape
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shape == (40, 10_000)
    assert peak < 10_000**2 * 8 / 20


@pytest.mark.parametrize("shape", [(50, 4), (8, 30), (12, 12), (3, 2)])
def test_the_shrinkage_is_scikit_learns(shape):
    scores = standardized(correlated(*shape))[0]
    assert ledoit_wolf(scores) == pytest.approx(ledoit_wolf_shrinkage(scores))


def test_shrinking_scales_the_correlations_and_keeps_the_variances():
    rows = correlated(40, 3)
    made, covariance = drawn("shrunk_gaussian", rows, 200_000, shrinkage=0.4), np.cov(rows.T)
    expected = 0.6 * covariance + 0.4 * np.diag(covariance.diagonal())
    np.testing.assert_allclose(np.cov(made.T), expected, atol=0.02 * covariance.max())
    np.testing.assert_allclose(made.mean(axis=0), rows.mean(axis=0), atol=0.02)


def assert_alike(first, second):
    """Two samples of one distribution agree along any direction."""
    for direction in np.random.default_rng(1).normal(size=(4, first.shape[1])):
        assert stats.ks_2samp(first @ direction, second @ direction).pvalue > 1e-3


def test_kde_draws_as_scipys_does():
    rows = np.exp(correlated(30, 2) / 2)
    assert_alike(drawn("kde", rows, 20_000), stats.gaussian_kde(rows.T).resample(20_000, 1).T)


@pytest.mark.parametrize("size", [4, 30])
def test_smote_draws_as_imbalanced_learns_does(size):
    rows, labels = correlated(size + 1, 3), np.repeat([0, 1], [size, 1])
    theirs = SMOTE(
        sampling_strategy={0: size + 20_000}, k_neighbors=min(5, size - 1), random_state=1
    )
    assert_alike(
        drawn("smote", rows[:-1], 20_000), theirs.fit_resample(rows, labels)[0][size + 1 :]
    )


def test_the_copula_keeps_each_columns_distribution_and_the_rank_correlation():
    normal = correlated(400, 3)
    rows = np.column_stack([np.exp(normal[:, :2]), normal[:, 2] > 4])
    made = drawn("copula", rows, 20_000)
    for column in range(3):
        assert stats.ks_2samp(made[:, column], rows[:, column]).statistic < 0.02
    assert (made >= rows.min(axis=0)).all()
    assert set(made[:, 2]) == {0, 1}
    ranks = [stats.spearmanr(each[:, 0], each[:, 1]).statistic for each in (made, rows)]
    assert ranks[0] == pytest.approx(ranks[1], abs=0.05)


@pytest.mark.parametrize("columns", [2, 300])
def test_the_mixture_keeps_clusters_apart_and_in_proportion(columns):
    rows = np.random.default_rng(0).normal(size=(80, columns)) + np.repeat([[0], [30]], [60, 20], 0)
    made = drawn("mixture", rows, 4000)[:, 0]
    assert not ((made > 8) & (made < 22)).any()
    assert (made > 15).mean() == pytest.approx(0.25, abs=0.03)


def test_the_control_only_repeats_real_rows():
    study = compare(blobs(), "label", trials=2, per_class=50, generators=["bootstrap", "kde"])
    assert study.generation["copy_share"].tolist() == [1.0, 0.0]


def test_smote_lowers_k_for_a_small_class_and_says_so():
    table = blobs(rows=25).assign(label=["big"] * 20 + ["small"] * 5)
    study = compare(table, "label", trials=2, per_class=30, generators="smote")
    said = study.notes.query("kind == 'generator'")["text"].tolist()
    assert said == [
        'Generator "smote" lowered k from 5 to 3 for class "small", for want of training rows.'
    ]
    assert study.generation["generated_rows"].item() == 2 * 2 * 30


def test_smote_on_noise_gains_nothing_since_it_sees_training_rows_only():
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], [180, 20])
    keys = {"generators": "smote", "classifiers": "knn", "control": False, "curve": False}
    scores = [
        compare(rng.normal(size=(200, 10)), labels, trials=3, per_class="balance", **keys)
        .comparisons["mean_a"]
        .item()
        for _ in range(10)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.08)


def test_balancing_a_balanced_table_generates_nothing():
    keys = {"generators": ["smote", "copula"], "classifiers": ["svm", "knn"]}
    study = compare(blobs(), "label", trials=2, per_class="balance", **keys)
    assert (study.comparisons["difference"] == 0).all()


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("smote", {"k_neighbours": 3}, 'no parameter "k_neighbours". Did you mean "k_neighbors"'),
        ("smote", {"k_neighbors": 0}, "whole number"),
        ("gaussian", {"ridge": 1}, "takes none"),
        ("kde", {"bandwidth": "wide"}, "number from 0"),
        ("shrunk_gaussian", {"shrinkage": 2}, "from 0 to 1"),
    ],
)
def test_bad_params_are_named(name, params, message):
    with pytest.raises(UserError, match=message):
        make_generator(GeneratorConfig(name=name, params=params)).fit([[0.0], [1.0]], [0, 1])


def test_the_default_trial_imports_neither_scikit_learn_nor_scipy_stats():
    script = """
import sys, numpy as np, synthtrial
synthtrial.compare(np.random.default_rng(0).normal(size=(30, 2)), [0, 1] * 15, trials=2)
print({"sklearn", "scipy.stats"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
