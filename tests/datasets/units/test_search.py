"""What must stay on one side of a split does, and independent rows are left alone."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from synthtrial.base.errors import UserError
from synthtrial.datasets.describe import describe
from synthtrial.datasets.load import checked_config, dataset_from_memory, load_dataset
from synthtrial.datasets.splits import partition
from synthtrial.datasets.units.linking import linked
from synthtrial.datasets.units.neighbours import nearest


def load(X, y, **keys):
    return dataset_from_memory("a", X, y, **keys)


def subjects(count=60, rows=8, noise=0.1, columns=10):
    rng = np.random.default_rng(0)
    own = rng.permutation(count * rows) % count
    X = rng.normal(size=(count, columns))[own] + rng.normal(0, noise, (len(own), columns))
    return pd.DataFrame(X).add_prefix("x"), (rng.permutation(count) % 2)[own], own


def shared(dataset, own):
    """The share of holdout rows whose true unit also trains, over some trials."""
    splits = [partition(dataset, 0, trial, 0.2) for trial in range(5)]
    return np.mean([np.isin(own[s.holdout], own[s.train]).mean() for s in splits])


@pytest.mark.parametrize(("rows", "noise"), [(4, 0), (2, 0.01), (8, 0.02), (8, 0.2)])
def test_repeated_and_nearly_equal_rows_stay_together(rows, noise):
    X, y, own = subjects(rows=rows, noise=noise)
    dataset = load(X.round(2), y)
    assert shared(dataset, own) == 0
    assert 45 <= describe(dataset)["groups"] <= 60
    assert dataset.split_by == "groups" and "equal to another" in describe(dataset)["units"]
    assert dataset.giveaway is None
    alone = load(X.round(2), y, independent=True)
    assert (alone.groups, alone.split_by, alone.units_note) == (None, "rows", "")


@pytest.mark.parametrize(("count", "rows", "noise", "columns"), [(60, 8, 0.5, 10), (30, 16, 1, 40)])
def test_clumps_that_overlap_do_not_give_their_labels_away(count, rows, noise, columns):
    X, y, own = subjects(count, rows, noise, columns)

    def nearest_is_own(dataset):
        splits = [partition(dataset, 0, trial, 0.2) for trial in range(10)]
        found = [cdist(X.iloc[s.holdout], X.iloc[s.train]).argmin(axis=1) for s in splits]
        pairs = zip(splits, found, strict=True)
        return np.mean([np.mean(own[s.holdout] == own[s.train][at]) for s, at in pairs])

    assert nearest_is_own(load(X, y, independent=True)) > 0.85
    assert nearest_is_own(load(X, y)) < 0.1


@pytest.mark.parametrize("columns", [2, 5, 20])
def test_labels_that_change_over_short_distances_are_no_clumps(columns):
    X = np.random.default_rng(0).normal(size=(600, columns))
    assert load(X, cdist(X, X[:60]).argmin(axis=1) % 2).groups is None


@pytest.mark.parametrize("noise", [0.05, 0.2, 0.5])
def test_a_given_holdout_is_refused_only_if_it_shares_unnamed_subjects(noise):
    X, y, own = subjects(noise=noise)
    table = X.assign(label=y)
    assert load(table[own >= 12], "label", holdout_source=table[own < 12]).groups is not None
    with pytest.raises(UserError, match="nearly repeat"):
        load(table[96:], "label", holdout_source=table[:96])


def test_clumps_are_linked_in_a_table_too_long_to_search_whole():
    X, y, own = subjects(count=2500, rows=4, noise=0.05)
    dataset = load(X, y)
    assert shared(dataset, own) < 0.01 and describe(dataset)["groups"] > 2400


def test_a_table_saved_after_random_oversampling():
    X, *_ = subjects(count=200, rows=1)
    own = np.r_[np.arange(200), np.random.default_rng(0).integers(0, 20, 160)]
    assert shared(load(X.to_numpy()[own], own < 20), own) == 0


def test_repeats_of_rows_that_are_mostly_codes():
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(0, 3, (100, 8)), rng.integers(30, 75, 100), rng.integers(90, 300, 100)]
    own = rng.integers(0, 100, 340)
    assert shared(load(X[own], own % 2), own) == 0


def _clustered(rng):
    return rng.normal(0, 9, (8, 6))[rng.integers(0, 8, 600)] + rng.normal(size=(600, 6))


INDEPENDENT = {
    "three yes-or-no columns": lambda rng: rng.integers(0, 2, (600, 3)),
    "ratings": lambda rng: (rng.normal(size=(600, 1)) + rng.normal(size=(600, 6))).round(),
    "one-hot": lambda rng: np.hstack([np.eye(n)[rng.integers(0, n, 600)] for n in (5, 7, 9)]),
    "rare flags": lambda rng: rng.random((600, 30)) < 0.03,
    "a third of the rows all zero": lambda rng: rng.random((600, 5)) * (rng.random((600, 1)) > 0.3),
    "skewed": lambda rng: rng.lognormal(0, 2, (600, 5)),
    "clustered": _clustered,
    "one quantity in eight units": lambda rng: rng.normal(size=(600, 1)) * np.arange(1, 9),
    "stray twins": lambda rng: rng.normal(size=(600, 5))[np.r_[:596, :4]],
}


@pytest.mark.parametrize("kind", INDEPENDENT)
def test_independent_rows_are_split_by_row(kind):
    rng = np.random.default_rng(0)
    dataset = load(INDEPENDENT[kind](rng), rng.integers(0, 2, 600))
    assert (dataset.groups, dataset.split_by, dataset.units_note) == (None, "rows", "")


@pytest.mark.parametrize("source", ["iris", "wine", "breast_cancer", "digits", "ionosphere"])
def test_the_default_study_is_split_by_row(source):
    scheme = "builtin" if source == "ionosphere" else "sklearn"
    dataset = load_dataset(source, checked_config(source=f"{scheme}:{source}"))
    assert (dataset.split_by, dataset.left_out, dataset.giveaway) == ("rows", {}, None)


@pytest.mark.parametrize("name", ["patient_id", "Subject", "SUBJID", "account_id", "animal"])
@pytest.mark.parametrize("as_text", [False, True])
def test_a_column_of_subjects_becomes_the_group(name, as_text):
    X, y, own = subjects(noise=1)
    dataset = load(X.assign(**{name: [f"s{n}" for n in own] if as_text else own + 1}), y)
    assert shared(dataset, own) == 0 and describe(dataset)["groups"] == 60
    assert name in dataset.left_out and f'"{name}" names 60 subjects' in dataset.units_note


def test_subjects_whose_labels_vary_or_whose_name_is_missing():
    X, _, own = subjects(count=15, rows=20, noise=1)
    speaker = np.where(np.arange(300) < 2, np.nan, own)
    dataset = load(X.assign(speaker=speaker), np.arange(300) % 3, drop="speaker")
    assert sorted(np.bincount(dataset.groups))[:3] == [1, 1, np.bincount(own[2:]).min()]


def test_several_columns_that_could_be_the_subject():
    X, y, own = subjects(noise=1)
    assert load(X.assign(patient=own, patient_name=[f"n{n}" for n in own]), y).groups.max() == 59
    X = X.assign(patient_id=own, user_id=np.arange(480) % 40)
    with pytest.raises(UserError, match=r'"patient_id", "user_id" could name.*`group`'):
        load(X, y)
    assert dataset_from_memory("a", X, y, "user_id").groups.max() == 39
    assert load(X, y, independent=True).groups is None


def test_copies_under_new_names_stay_with_their_subject():
    X, y, own = subjects(noise=1)
    table = pd.concat([X.assign(patient=own), X.assign(patient=own + 100)[own < 20]])
    dataset = load(table, np.r_[y, y[own < 20]])
    assert shared(dataset, np.r_[own, own[own < 20]]) == 0


@pytest.mark.parametrize(("columns", "digits"), [(3, 8), (30, 8), (30, 2)])
def test_a_table_saved_after_smote_stops(columns, digits):
    from imblearn.over_sampling import SMOTE

    X = np.random.default_rng(0).normal(size=(200, columns))
    X, y = SMOTE(random_state=0).fit_resample(X, np.repeat(["rare", "usual"], [40, 160]))
    with pytest.raises(UserError, match=r'class "rare".*oversampled by SMOTE.*`independent'):
        load(X.round(digits), y)
    assert load(X, y, independent=True).groups is None


@pytest.mark.parametrize("rows", [300, 20_000])
def test_the_nearest_neighbours_are_exact(rows):
    points = np.random.default_rng(0).normal(size=(rows, 4)).astype(np.float32)
    probes = np.arange(0, rows, rows // 20)
    found, apart = nearest(points, probes, 10)
    distances = cdist(points[probes], points, "sqeuclidean")
    np.testing.assert_allclose(apart, np.sort(distances)[:, 1:11], rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(apart, np.take_along_axis(distances, found, 1), rtol=1e-3, atol=1e-5)


def test_links_give_the_connected_parts():
    left, right = np.random.default_rng(0).integers(0, 1000, (2, 600))
    expected = connected_components(coo_array((np.ones(600), (left, right)), (1000, 1000)))[1]
    np.testing.assert_array_equal(linked(np.arange(1000), left, right), expected)
