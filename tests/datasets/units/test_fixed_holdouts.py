"""Splits by time and by file."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from synthtrial.base.errors import UserError
from synthtrial.datasets.describe import describe, summary
from synthtrial.datasets.load import checked_config, dataset_from_memory, load_together
from synthtrial.datasets.splits import partition
from synthtrial.results.dataset_files import data_hash, read_dataset, write_dataset

DAYS = pd.date_range("2023-01-01", periods=600)


@pytest.fixture
def drift():
    """Shuffled days, with a label at random for each ten. The index counts the days."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 3)), columns=list("abc"))
    frame = frame.assign(day=DAYS, label=rng.integers(0, 2, 60).repeat(10))
    return frame.sample(frac=1, random_state=0)


def from_frame(frame, **keys):
    return dataset_from_memory("a", frame, "label", **keys)


def held_days(dataset, frame):
    return sorted(frame.index[dataset.fixed_holdout])


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %H:%M", "%d.%m.%Y", "%d %b %Y", "%Y%m%d", "%s"]
)
def test_drifting_labels_hold_out_the_latest_rows(form, drift, load):
    days = drift.day.map(pd.Timestamp.timestamp) if form == "%s" else drift.day.dt.strftime(form)
    dataset = load(drift.assign(day=days).to_csv(index=False))
    assert held_days(dataset, drift) == list(range(480, 600))
    assert dataset.columns == ("a", "b", "c")
    facts = describe(dataset)
    assert (facts["split_by"], facts["holdout_rows"]) == ("time", 120)
    assert '"day"' in facts["units"] and "latest 120 rows" in summary(dataset)


def test_every_trial_has_the_same_split(drift):
    dataset = from_frame(drift, share=0.3)
    first, second = (partition(dataset, 0, trial, 0.3) for trial in (0, 7))
    assert sorted(drift.index[first.train]) == list(range(420))
    np.testing.assert_array_equal(first.holdout, second.holdout)
    np.testing.assert_array_equal(*(s.training_rows(dataset.labels, 0.5) for s in (first, second)))


def test_blocks_are_runs_of_whole_moments_on_one_side(drift):
    week = drift.index.to_numpy() // 7
    dataset = from_frame(drift.drop(columns="day"), time=week)
    assert (np.diff(dataset.groups[np.argsort(week)]) >= 0).all()
    assert pd.Series(dataset.groups).groupby(week).nunique().max() == 1
    held = np.isin(np.arange(600), dataset.fixed_holdout)
    assert week[held].min() > week[~held].max() and "time" not in dataset.columns
    assert dataset.groups[held].min() > dataset.groups[~held].max()
    assert len(set(dataset.groups[held])) >= 4


def test_a_date_without_drift_changes_nothing_unless_it_is_named(drift):
    calm = drift.assign(label=np.arange(600) // 300)
    assert from_frame(calm).split_by == from_frame(drift, independent=True).split_by == "rows"
    assert from_frame(drift.rename(columns={"day": "date_of_birth"})).split_by == "rows"
    assert held_days(from_frame(calm, time="day"), calm) == list(range(480, 600))


def test_no_subject_is_on_both_sides_and_no_training_row_is_late(drift):
    days = drift.index.to_numpy()
    patient = np.where(days % 2, days, np.maximum(days - 41, 1))
    frame = drift.assign(patient=patient, a=days, b=patient)
    dataset = from_frame(frame, time="day", keep=["a", "b"])
    split = partition(dataset, 0, 0, 0.2)
    train, held = dataset.values[split.train], dataset.values[split.holdout]
    assert train[:, 0].max() < held[:, 0].min() and not set(train[:, 1]) & set(held[:, 1])
    assert f"{600 - len(dataset.labels)} later rows" in dataset.notes[-1]


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        (lambda f: f.assign(label=f.index // 300), {}, "latest rows lack.*`time`.*`independent"),
        (lambda f: f.assign(label=f.index // 550), {"time": "day"}, "earlier rows lack"),
        (lambda f: f.assign(day=f.day.where(f.index != 9)), {"time": "day"}, "no date or number"),
        (lambda f: f.assign(day=2020), {"time": "day"}, "too few different times"),
        (lambda f: f.assign(patient=f.index % 12), {"time": "day"}, "span the same time"),
        (lambda f: f, {"time": "label"}, "is the label"),
        (
            lambda f: f.assign(day=[f"{n % 12 + 1}/{n // 50 + 1}/2024" for n in f.index]),
            {"time": "day"},
            "the day or the month first",
        ),
    ],
)
def test_what_cannot_be_split_by_time_is_named(change, keys, message, drift):
    with pytest.raises(UserError, match=message):
        from_frame(change(drift), **keys)


@pytest.fixture
def tables(drift):
    rng = np.random.default_rng(1)
    frame = drift.drop(columns="day").rename(columns={"a": "peak load", "b": "2nd-run"})
    frame = frame.assign(oiled=rng.random(600) < 0.5, site=rng.choice(["east", "west"], 600))
    frame["label"] = np.where(frame.label, "worn", "sound")
    return frame[:400], frame[400:]


def test_a_holdout_file_is_the_holdout(tables, load, assert_same, tmp_path):
    train, held = tables
    held.to_csv(path := tmp_path / "later.csv", index=False)
    expected = from_frame(pd.concat(tables))
    for dataset in (
        load(train.to_csv(index=False), holdout_source=str(path)),
        from_frame(train, holdout_source=path),
        from_frame(train, holdout_source=held),
        from_frame(train, holdout_source=(held.drop(columns="label"), held.label.to_numpy())),
    ):
        assert_same(dataset, expected)
        assert partition(dataset, 0, 3, 0.2).holdout.tolist() == list(range(400, 600))
        assert (dataset.split_by, dataset.groups) == ("file", None)
    write_dataset(tmp_path / "stored", dataset, {"data_hashes": {}})
    assert describe(read_dataset(tmp_path / "stored")) == describe(dataset)
    assert data_hash(dataset) != data_hash(expected)


def test_a_holdout_as_arrays():
    X, y = np.random.default_rng(0).normal(size=(50, 3)), np.arange(50) % 2
    dataset = dataset_from_memory("a", X[:40], y[:40], holdout_source=(X[40:], y[40:]))
    np.testing.assert_array_equal(dataset.values, X)
    assert dataset.labels.tolist() == y.tolist() and len(dataset.fixed_holdout) == 10


RESPELT = {
    "1 and 0": lambda f: f.assign(oiled=f.oiled.astype(int)),
    "yes and no": lambda f: f.assign(oiled=np.where(f.oiled, "Yes", "No")),
    "T and F": lambda f: f.assign(oiled=np.where(f.oiled, "T", "F")),
    "R's names": lambda f: f.rename(columns={"peak load": "peak.load", "2nd-run": "X2nd.run"}),
    "a trailing dot": lambda f: f.assign(label=f.label + "."),
    "capitals": lambda f: f.assign(site=f.site.str.upper()),
}


@pytest.mark.parametrize("way", RESPELT)
def test_tables_are_matched_with_a_note(way, tables, assert_same):
    train, held = tables
    dataset = from_frame(train, holdout_source=RESPELT[way](held))
    assert_same(dataset, from_frame(train, holdout_source=held))
    assert len(dataset.notes) == 1
    # The other way round, the first table's spelling holds.
    found = from_frame(RESPELT[way](train), holdout_source=held)
    assert_same(found, from_frame(RESPELT[way](pd.concat(tables))))


def test_truth_values_in_the_label_are_matched(tables, assert_same):
    train, held = (table.assign(label=table.label == "worn") for table in tables)
    found = from_frame(train, holdout_source=held.astype({"label": int}))
    assert_same(found, from_frame(train, holdout_source=held))


def test_relabel_may_concern_one_table_only(tables, assert_same):
    train, held = tables
    other = held.replace({"label": {"worn": "old"}})
    with pytest.raises(UserError, match=r'class "old", which the training table lacks.*`relabel`'):
        from_frame(train, holdout_source=other)
    found = from_frame(train, holdout_source=other, relabel={"old": "worn"})
    assert_same(found, from_frame(train, holdout_source=held))


@pytest.mark.parametrize(
    ("holdout", "message"),
    [
        (lambda train, held: train, "is the training table"),
        (lambda train, held: pd.concat([held, train[:20]]), "20 of the 220 rows"),
        (lambda train, held: pd.concat([held, train[:60].round(4)]), "nearly repeat"),
        (lambda train, held: held.assign(site=np.arange(200) % 2), 'column "site" holds "0", "1"'),
        (lambda train, held: held[held.label == "worn"], "needs two classes"),
    ],
)
def test_a_holdout_that_overlaps_or_does_not_meet_is_refused(holdout, message, tables):
    with pytest.raises(UserError, match=message):
        from_frame(tables[0], holdout_source=holdout(*tables))


def test_subjects_in_a_holdout_are_its_units_and_must_be_new(tables):
    train, held = (table.assign(patient=np.arange(len(table)) // 4) for table in tables)
    with pytest.raises(UserError, match='"patient" has subjects on both sides'):
        from_frame(train, holdout_source=held)
    dataset = from_frame(train, holdout_source=held.assign(patient=held.patient + 500))
    assert dataset.groups.tolist() == (np.arange(600) // 4).tolist()


def test_coarse_tables_overlap_by_chance():
    X, y = np.random.default_rng(0).integers(0, 4, (600, 4)), np.arange(600) % 2
    dataset = dataset_from_memory("a", X[:480], y[:480], holdout_source=(X[480:], y[480:]))
    assert (len(dataset.fixed_holdout), dataset.groups) == (120, None)


def test_synthetic_tables_take_no_part_in_the_units(tables):
    train, held = tables
    frames = {"train": train, "copies": pd.concat([train, held]), "holdout": pd.concat([held] * 2)}
    configs = [checked_config(source=name) for name in frames]
    dataset, files = load_together(configs, list(frames.values()), has_holdout=True)
    assert dataset.fixed_holdout.tolist() == np.flatnonzero(files == 2).tolist()
    assert np.bincount(dataset.groups).tolist() == [1] * 1000 + [2] * 200


def test_loading_imports_no_heavy_library(drift, tmp_path):
    pd.concat([drift] * 2).to_csv(tmp_path / "a.csv", index=False)
    code = (
        "import sys; from synthtrial.cli.main import main; main(['inspect', sys.argv[1]]); "
        "assert not {'sklearn', 'scipy.stats'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv"], capture_output=True)
    assert done.returncode == 0 and b"latest 240 rows" in b" ".join(done.stdout.split())
