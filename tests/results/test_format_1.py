"""A results folder that synthtrial 0.1.0 wrote: `format-1.tar.xz` holds it, with its study."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from projects import TABLES

from synthtrial.base.files import read_json
from synthtrial.results.dataset_files import data_hash, read_dataset
from synthtrial.results.generated_files import read_generated
from synthtrial.results.trial_files import read_arms, read_splits
from synthtrial.study.trial import Trial
from synthtrial.tables import read_provenance, read_table


@pytest.fixture
def old(project):
    shutil.unpack_archive(
        Path(__file__).with_name("format-1.tar.xz"), project.folder, filter="data"
    )
    return project


def test_every_file_opens(old):
    tables = list(old.results.rglob("*.parquet"))
    assert len(tables) == 18
    for path in tables:
        pd.testing.assert_frame_equal(read_table(path), pd.read_parquet(path))
        assert read_provenance(path)["format_version"] == 1
    assert [read_json(path)["format_version"] for path in old.results.rglob("*.json")] == [1] * 3

    folder = old.results / "datasets/tiny"
    dataset = read_dataset(folder / "dataset.npz")
    assert (
        dataset.values.tolist() == pd.read_csv(old.folder / "tiny.csv").iloc[:, :2].values.tolist()
    )
    assert read_provenance(old.folder / TABLES)["data_hashes"] == {"tiny": data_hash(dataset)}
    splits = list(read_splits(folder / "splits/0-1.parquet"))
    drawn = read_generated(folder / "generated/gaussian/5/1.0/0-1.npz", range(2))
    for split, rows in zip(splits, drawn, strict=True):
        assert rows.in_full(Trial(dataset, split, 0).training).values.shape == (10, 2)
    blocks = [[path] for path in folder.glob("predictions*/**/*.parquet")]
    correct = {
        (trial, arm): (made.predicted == dataset.labels[splits[trial].holdout]).sum()
        for block in blocks
        for trial, arms in enumerate(read_arms(block))
        for arm, made in arms.items()
    }
    assert correct == old.table("trials").set_index(["trial", "arm"])["n_correct"].to_dict()


def test_it_runs_without_a_stop_and_keeps_the_old_study(old):
    before, report = old.table("comparisons"), (old.results / "report.html").read_bytes()
    (old.results / "datasets/tiny/splits/mine.txt").write_text("mine")
    (old.folder / "study.yaml").write_text(
        (old.folder / "study.yaml").read_text().replace("per_class: 5", "per_class: 6")
    )
    old.snakemake(TABLES, cores=1)
    assert not (old.results / "set-aside").exists()
    assert set(old.table("comparisons")["per_class"]) == {"6"}
    pd.testing.assert_frame_equal(old.table("previous/comparisons"), before)
    assert (old.results / "previous/report.html").read_bytes() == report
    assert not (old.results / "datasets/tiny/generated/gaussian/5").exists()
    assert (old.results / "datasets/tiny/splits/mine.txt").read_text() == "mine"
