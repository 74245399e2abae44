"""The store's own rules, without Snakemake."""

import json
import os

import pytest
from plans import schedule_of

from synthtrial.config.design import StudyConfig
from synthtrial.workflow import paths
from synthtrial.workflow.hashes import fingerprint
from synthtrial.workflow.ledger import enter_study
from synthtrial.workflow.store import Record, Store
from synthtrial.workflow.tidying import Tidying


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results")


def write(store, path, text):
    store.at(path).parent.mkdir(parents=True, exist_ok=True)
    store.at(path).write_text(text)


def finish(store, text, *names):
    """Write these study-wide files, as a job would."""
    record = Record(text, {})
    for path in (f"results/{name}" for name in names):
        (file := store.scratch()).write_text(text)
        record.files[path] = fingerprint(file)
        store.keep(file, path, record.files[path])
        store.bring(path, record.files[path])
    store.add(record)
    return record


def texts(store):
    files = (
        path for path in store.root.rglob("*") if path.is_file() and ".store" not in path.parts
    )
    return {str(path.relative_to(store.root)): path.read_text() for path in files}


@pytest.mark.parametrize("links", [True, False])
def test_only_recorded_files_are_moved_or_deleted(store, monkeypatch, links):
    if not links:
        monkeypatch.setattr(os, "link", lambda *_: os.close(-1))
    ours = ["provenance.json", "summary.txt", "report.html"]
    for name in ("summary.txt", "previous/summary.txt", "paper/draft.tex"):
        write(store, f"results/{name}", f"my {name}")
    planned = {f"results/{name}": None for name in ours}
    for study in ("first", "second", "third"):
        Tidying(store, store.records(), print).clear(planned, paths.is_study_wide)
        finish(store, study, *ours)
    write(store, "results/report.html", "my edit")
    Tidying(store, store.records(), print).clear(planned, paths.is_study_wide)
    assert texts(store) == {
        "set-aside/summary.txt": "my summary.txt",
        "set-aside/report.html": "my edit",
        "previous/summary.txt": "my previous/summary.txt",
        "paper/draft.tex": "my paper/draft.tex",
        "previous/provenance.json": "third",
    }
    (first,), (third,) = store.records("first"), store.records("third")
    assert store.bring("results/summary.txt", first.files["results/summary.txt"])
    assert texts(store)["summary.txt"] == "first"
    assert not store.bring("results/report.html", third.files["results/report.html"])


def test_loading_fixes_no_block_size_and_a_finished_block_does(tmp_path, store, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    config = StudyConfig(datasets={"a": "sklearn:iris"}, trials=15)

    def step(local):
        return schedule_of(config, tmp_path, local=local).step("differences", {"dataset": "a"})

    assert [len(step(local).inputs["real"]) for local in (True, False)] == [4, 1]
    place = {"dataset": "a", "classifier": "svm", "real_fraction": "1.0", "block": "0-3"}
    trained = schedule_of(config, tmp_path).step("train_real", place)
    store.add(Record(trained.key, {}, layout=trained.layout))
    assert len(step(local=False).inputs["real"]) == 4


def entered(store, rows, file=None, code="c", **keys):
    config = StudyConfig(datasets=dict.fromkeys(rows, "a.csv"), **keys).model_dump(mode="json")
    provenance = {"config": config, "data_hashes": rows, "code_hashes": {"generators": {"g": code}}}
    provenance["file_hashes"] = {name: file or content for name, content in rows.items()}
    write(store, paths.ADJUST["provenance"], json.dumps(provenance))
    return " ".join(enter_study(store))


def test_the_ledger_counts_other_tries_on_the_same_rows(store):
    write(store, paths.HISTORY, "my own history")
    assert "set-aside/history.csv" in entered(store, {"a": "rows"})
    assert entered(store, {"a": "rows"}) == ""
    assert entered(store, {"a": "rows", "b": "other rows"}) == ""
    assert entered(store, {"c": "new rows"}, seed=5) == ""
    assert "1 time before" in entered(store, {"a": "rows"}, seed=1)
    assert "2 times" in entered(store, {"a": "rows"}, alpha=0.1)
    assert "3 times" in entered(store, {"a": "rows"}, code="edited")
    assert "4 times" in entered(store, {"renamed": "rows"})
    assert "5 times" in entered(store, {"a": "fewer columns"}, file="rows")
    assert len(store.at(paths.HISTORY).read_text().splitlines()) == 1 + 8
