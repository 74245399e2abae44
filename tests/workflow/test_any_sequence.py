"""Whatever is done to a folder, the next run is right, repeats no work and loses no file."""

import random
import shutil
import sys
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from counted import Counted
from projects import TABLES, blobs

import synthtrial

CHOICES = {
    "seed": [0, 1],
    "data": [0, 1],
    "scale": [0.1, 3.0],
    "trials": [2, 4, 6],
    "metric": ["accuracy", "mcc"],
}
PLACES = [
    *("notes.txt", "summary.txt", "comparisons.csv", "history.csv", "paper/table.tex"),
    *("previous/summary.txt", "datasets/one/splits/0-1.parquet", "datasets/one/splits/mine.txt"),
]
# The fits of the classifier in a block of two trials.
BLOCKS = {"predictions/Nearest/Jitter/10/1.0": 4, "predictions-real/Nearest/1.0": 2}
RUN = [sys.executable, "-m", "synthtrial", "run", "study.yaml", TABLES]


class Folder:
    """A project, and a model of which blocks it has finished and which files are the user's."""

    def __init__(self, path, rng):
        self.project, self.rng = Counted(path).prepare(), rng
        self.state = {key: values[0] for key, values in CHOICES.items()}
        self.finished, self.planted, self.backup = set(), set(), None

    def edit(self):
        for key in self.rng.sample(sorted(CHOICES), 2):
            self.state[key] = self.rng.choice(CHOICES[key])
        self.project.configure(**self.design()).add_table("one", blobs(seed=self.state["data"]))
        (self.project.folder / "scale.txt").write_text(str(self.state["scale"]))

    def fail(self):
        keys = self.project.config["datasets"]["one"]
        wrong = self.rng.choice([{"label": "lable"}, {"source": "away.parquet"}])
        self.project.configure(datasets={"one": keys | wrong}).run(RUN, ok=False)
        self.project.configure(datasets={"one": keys})

    def kill(self):
        self.edit()
        self.project.killed(RUN, self.rng.uniform(0, 0.4))
        self.note_finished()

    def delete_snakemakes_folder(self):
        shutil.rmtree(self.project.folder / ".snakemake")

    def restore(self):
        """Put back the last copy of results/, with new time stamps, and take a copy of this one."""
        results = self.project.results
        copy = results.with_name(f"copy-{self.rng.random()}")
        taken = shutil.copytree(results, copy), set(self.finished), set(self.planted)
        if self.backup:
            shutil.rmtree(results)
            shutil.copytree(self.backup[0], results, copy_function=shutil.copy)
            _, self.finished, self.planted = self.backup
        self.backup = taken

    def plant(self):
        path, text = self.project.results / self.rng.choice(PLACES), f"mine {self.rng.random()}"
        if not path.exists() or path.read_bytes() not in self.planted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            path.write_text(text)
            self.planted.add(text.encode())

    def design(self):
        return {key: self.state[key] for key in ("seed", "trials", "metric")}

    def blocks(self):
        """Each block's path, with what it depends on."""
        for folder, first in product(BLOCKS, range(0, self.state["trials"], 2)):
            scale = None if "real" in folder else self.state["scale"]
            path = f"datasets/one/{folder}/{first}-{first + 1}.parquet"
            yield path, BLOCKS[folder], self.state["seed"], self.state["data"], scale

    def note_finished(self):
        self.finished |= {b for b in self.blocks() if (self.project.results / b[0]).exists()}

    def run_and_check(self):
        project = self.project
        unfinished = sum(block[1] for block in set(self.blocks()) - self.finished)
        project.count_file.write_text("")
        project.run(RUN)
        assert project.count_file.read_text().count("classifier") <= unfinished
        self.note_finished()

        own = {
            kind: f"{project.folder}/{project.config[kind][0]}"
            for kind in ("generators", "classifiers")
        }
        table = blobs(seed=self.state["data"])
        clean = synthtrial.compare(
            table, "label", name="one", per_class=10, control=False, **own, **self.design()
        )
        for name in ("trials", "comparisons"):
            pd.testing.assert_frame_equal(
                project.table(name), getattr(clean, name), check_exact=True
            )
        shown = project.results.glob("datasets/one/predictions*/**/*.parquet")
        shown = (path for path in shown if "predictions-curve" not in path.parts)
        assert set(shown) == {project.results / block[0] for block in self.blocks()}
        files = filter(Path.is_file, project.results.rglob("*"))
        assert self.planted <= {path.read_bytes() for path in files if ".store" not in path.parts}


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [(0, 2), *(pytest.param(seed, 12, marks=pytest.mark.full) for seed in range(1, 5))],
)
def test_after_any_sequence_the_tables_are_a_clean_runs(tmp_path, monkeypatch, seed, rounds):
    monkeypatch.setenv("FITS", str(tmp_path / "the oracle's fits.txt"))
    rng = random.Random(seed)
    folder = Folder(tmp_path / "study", rng)
    folder.plant()
    folder.run_and_check()
    folder.restore()
    events = [folder.edit, folder.fail, folder.kill, folder.restore, folder.plant]
    events.append(folder.delete_snakemakes_folder)
    for _ in range(rounds // 2):
        rng.shuffle(events)
        for half in (events[:3], events[3:]):
            for event in half:
                event()
            folder.run_and_check()
