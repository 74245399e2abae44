"""The answers, the ranking and the worth."""

import math

import numpy as np
import pandas as pd
import pytest
from projects import blobs
from sklearn.datasets import load_wine

from synthtrial import compare
from synthtrial.study.answers import BOUNDS, decide

USUAL = dict.fromkeys(BOUNDS, 0.0) | {"generator": "cart", "rows": 1000, "p_value": 0.001}
USUAL |= {"likely": False, "informative": True, "likely_over_control": True, "copies": False}


def decided(question, low, high, others=0, **more):
    row = USUAL | {"question": question, "low": low, "high": high, "gain": (low + high) / 2} | more
    rows = pd.DataFrame([row, *[row | {"p_value": 1.0}] * others])
    return decide(rows, alpha=0.05, correction="fdr_bh", margin=0.01).iloc[0]


@pytest.mark.parametrize(
    ("question", "low", "high", "answer"),
    [
        *[("add", 0.001, 0.03, "yes"), ("add", -0.03, 0.009, "no"), ("add", -0.001, 0.011, "open")],
        *[("replace", -0.009, -0.001, "yes"), ("replace", -0.02, -0.001, "no")],
        ("replace", -0.011, 0.001, "open"),
    ],
)
def test_the_bounds_give_the_answer(question, low, high, answer):
    found = decided(question, low, high)
    assert (found.answer, found.use_generated) == (answer, answer == "yes")
    assert math.isnan(found.rows_needed) == (answer != "open")


def test_a_yes_must_survive_the_correction():
    assert decided("add", 0.001, 0.03, others=3, p_value=0.02).answer == "open"


def test_adding_is_advised_only_where_a_gain_is_likely_over_the_control_too():
    assert decided("add", -0.01, 0.05, likely=True).use_generated
    found = decided("add", 0.01, 0.05, control_gain=0.03, likely_over_control=False)
    assert (found.use_generated, found.recommendation[:21]) == (False, "Repeat your real rows")


def test_rows_needed_bring_the_bounds_within_a_margin_of_each_other():
    assert decided("add", -0.02, 0.03).rows_needed == pytest.approx(25_000, abs=1000)


class RealRows:
    """Draws from the population itself, so its rows are worth as many real ones."""

    def fit(self, X, y):
        pass

    def sample(self, counts, rng):
        labels = np.repeat(list(counts), list(counts.values()))
        return population(labels.astype(int), rng), labels


def population(labels, rng):
    return rng.normal(size=(len(labels), 120)) + 0.2 * labels[:, None]


@pytest.fixture(scope="module")
def sweep():
    labels = np.arange(500) % 2
    X = population(labels, np.random.default_rng(0))
    keys = {"trials": 15, "per_class": [50, 2000], "classifiers": "logistic"}
    return compare(X, labels, generators=[RealRows, "bootstrap", "gaussian"], **keys)


def test_more_rows_from_the_population_itself_help_and_lead(sweep):
    for row in sweep.answers.itertuples():
        assert (row.answer, row.generator, row.per_class) == ("yes", "RealRows", "2000")
        assert (row.worth_low, row.worth_high) == (400, math.inf)
        assert row.use_generated


def test_the_bounds_allow_for_the_pick_and_hold_every_setting(sweep):
    add, family = sweep.answers.iloc[0], sweep.comparisons.query("comparison == 'mixed-real'")
    assert add.gain == family["difference"].max()
    assert add.low < family["ci_low"][family["difference"].idxmax()]
    assert add.high == pytest.approx(family["ci_high"].max())


def test_the_ranking_follows_the_trials(sweep):
    means = sweep.trials.groupby(["arm", "generator", "per_class"])["score"].mean()
    for arm, own in sweep.ranking.groupby("arm"):
        assert own["mean"].tolist() == pytest.approx(sorted(means[arm], reverse=True))
        assert own["gap"].tolist()[1:] == pytest.approx(
            (own["mean"] - own["mean"].max())[1:].tolist()
        )
        assert ((own["gap_low"] < own["gap"]) & (own["gap"] < own["gap_high"])).all()
        assert own["could_be_best"].tolist() == (own["gap_high"] >= 0).tolist()
        assert own["could_be_best"].iloc[[0, -1]].tolist() == [True, False]


def test_the_worth_of_real_rows_is_their_number():
    labels = np.arange(1500) % 2
    X = population(labels, np.random.default_rng(1))
    study = compare(X, labels, generators=[RealRows], per_class=125, classifiers="logistic")
    answer = study.answers.iloc[1]
    assert 0 <= answer.worth_low < 250 < answer.worth_high < 1200
    assert study.curve["n_train"].tolist() == [150, 300, 600, 1200]


def test_rows_that_are_shown_to_gain_are_worth_all_the_real_ones():
    """Here the gain over half the training rows is not shown, though that over all of them is."""
    study = compare(
        *load_wine(return_X_y=True), name="wine", generators=["gaussian", "smote", "cart"]
    )
    for row in study.answers.itertuples():
        assert row.low > 0 and row.worth_low == row.training_rows


def test_a_copier_is_never_advised_in_place_of_real_rows():
    study = compare(blobs(1500, gap=6), "label", generators="bootstrap", trials=15)
    answer = study.answers.iloc[1]
    assert (answer.answer, answer.use_generated) == ("yes", False)
    assert "bootstrap copies real rows" in repr(study)


def test_with_one_setting_a_yes_to_adding_is_the_verdict_better():
    rng, labels, found = np.random.default_rng(0), np.arange(160) % 2, set()
    for amount in range(20, 260, 20):
        keys = {"generators": [RealRows], "per_class": amount, "curve": False, "control": False}
        study = compare(population(labels, rng), labels, arms=["mixed", "real"], **keys)
        found.add(
            (
                study.answers["answer"].item() == "yes",
                study.comparisons["verdict"].item() == "better",
            )
        )
    assert found == {(True, True), (False, False)}


def test_without_a_real_arm_there_are_no_answers_and_the_one_comparison_leads():
    study = compare(blobs(), "label", arms=["mixed", "generated"], trials=5)
    assert study.answers.empty
    assert repr(study).startswith("Does mixing beat generated rows alone?")
