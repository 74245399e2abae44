"""Users' generators in the real workflow: what is redone, and what a failure takes with it."""

import pandas as pd
import pytest
from projects import TABLES, blobs
from statsmodels.stats.multitest import multipletests

import synthtrial

MINE = """
import os, time
import numpy as np
from noise import SCALE

class Jitter:
    def fit(self, X, y):
        self.X, self.y = X.to_numpy(), y

    def sample(self, counts, rng):
        picks = [rng.choice(np.flatnonzero(self.y == c), n) for c, n in counts.items()]
        rows = np.concatenate(picks)
        return rng.normal(self.X[rows], SCALE), self.y[rows]

class Raises(Jitter):
    def fit(self, X, y):
        raise RuntimeError("the loss diverged")

class Crashes(Jitter):
    def fit(self, X, y):
        os.abort()

class Exits(Jitter):
    def fit(self, X, y):
        raise SystemExit("no licence")

class Hangs(Jitter):
    def fit(self, X, y):
        time.sleep(600)

class Babbles(Jitter):
    def sample(self, counts, rng):
        X, y = super().sample(counts, rng)
        return X * np.nan, y
"""


def prepared(project, **keys):
    (project.folder / "mine.py").write_text(MINE)
    (project.folder / "noise.py").write_text("SCALE = 0.1")
    return project.add_table("data", blobs()).configure(trials=2, per_class=20, **keys)


def made(paths):
    """The folders of generated rows and of predictions that were written to."""
    parts = (path.split("/")[1:] for path in paths)
    depths = {"generated": 2, "predictions": 3, "predictions-real": 2, "splits": 1}
    return {"/".join(part[: depths[part[0]]]) for part in parts if part[0] in depths}


@pytest.mark.parametrize(
    ("file", "edited"),
    [
        ("mine.py", MINE.replace("SCALE)", "30 * SCALE)")),
        pytest.param("noise.py", "SCALE = 3.0", marks=pytest.mark.full),
    ],
    ids=["its file", "a file that it imports"],
)
def test_each_change_redoes_only_what_depends_on_it(project, file, edited):
    prepared(project, generators=["gaussian"]).snakemake(TABLES)
    own = {"generated/Jitter", "predictions/svm/Jitter"}
    assert made(project.configure(generators=["gaussian", "mine.py:Jitter"]).redone(TABLES)) == own

    soft = {"name": "soft", "use": "svm", "params": {"C": 0.01}}
    assert made(project.configure(classifiers=["svm", soft]).redone(TABLES)) == {
        *("predictions/soft/gaussian", "predictions/soft/Jitter", "predictions-real/soft")
    }

    own.add("predictions/soft/Jitter")
    (project.folder / file).write_text(edited)
    assert made(project.redone(TABLES)) == own

    generators = ["gaussian", f"{project.folder}/mine.py:Jitter"]
    keys = {"trials": 2, "per_class": 20, "generators": generators, "classifiers": ["svm", soft]}
    study = synthtrial.compare(blobs(), "label", **keys)
    pd.testing.assert_frame_equal(project.table("trials"), study.trials)


def test_a_failing_generator_is_a_result_with_its_own_message(project):
    failing = {
        "raises": ({"use": "mine.py:Raises"}, "RuntimeError: the loss diverged"),
        "crashes": ({"use": "mine.py:Crashes"}, "crashed (Aborted)"),
        "exits": ({"use": "mine.py:Exits"}, "no licence"),
        "hangs": ({"use": "mine.py:Hangs", "timeout": 0.2}, "`timeout` of 0.2 s"),
        "babbles": ({"use": "mine.py:Babbles"}, '"nan" in column "x0"'),
        "absent": ({"use": "mine.py:Jiter"}, 'Did you mean "Jitter"?'),
        "c-fails": ({"command": ["sh", "-c", "echo no GPU >&2; exit 3"]}, "status 3: no GPU"),
        "c-crashes": ({"command": ["sh", "-c", "kill -SEGV $$"]}, "Segmentation fault"),
        "c-hangs": ({"command": ["sleep", "600"], "timeout": 0.3}, "`timeout` of 0.3 s"),
        "c-babbles": ({"command": ["sh", "-c", 'echo hi > "$0"', "{output}"]}, 'no column "label"'),
    }
    entries = [{"name": name, **keys} for name, (keys, _) in failing.items()]
    prepared(project, generators=[*entries, "mine.py:Jitter", "gaussian"])
    output = project.snakemake(ok=False).stdout
    told = output.partition("a generator failed")[2].splitlines()[1:]
    assert len(told) == len(failing)
    for name, (_, message) in failing.items():
        assert any(f'generator "{name}"' in line and message in line for line in told), output
    assert "Traceback" not in output
    comparisons, answers = project.table("comparisons"), project.table("answers")
    assert set(comparisons.query("verdict == 'failed'")["generator"]) == set(failing)
    assert set(project.table("ranking")["generator"]) == {"Jitter", "gaussian"}
    assert answers["failed"].tolist() == [", ".join(failing)] * 2
    # Each counts in its family, as p = 1.
    family = comparisons.query("comparison == 'mixed-real'")
    expected = multipletests(family["p_exact"].fillna(1), method="fdr_bh")[1]
    assert family["q_exact"][-2:].tolist() == pytest.approx(expected[-2:])
    assert "the loss diverged" in (project.results / "report.html").read_text()
    (log,) = (project.results / "logs/generate/data/raises").rglob("*.log")
    assert 'mine.py", line' in log.read_text()


FLAKY = """
import os
from synthtrial import BootstrapGenerator


class Flaky:
    def fit(self, X, y):
        with open("tries.txt", "a") as tries:
            tries.write(".")
        if os.path.getsize("tries.txt") <= int(os.environ["FAILURES"]):
            raise RuntimeError("the node was lost")
        self.inner = BootstrapGenerator().fit(X, y)

    def sample(self, counts, rng):
        return self.inner.sample(counts, rng)
"""


def test_a_failure_is_recorded_after_the_retries_and_the_next_run_tries_again(project):
    (project.folder / "flaky.py").write_text(FLAKY)
    project.environment["FAILURES"] = "3"
    project.configure(trials=2, block_trials=2, per_class=5, generators=["flaky.py:Flaky"])
    project.add_table("data", blobs()).snakemake("--retries", "1", ok=False)
    assert (project.folder / "tries.txt").read_text() == ".."
    assert set(project.table("answers")["answer"]) == {"failed"}
    assert "some jobs failed" not in project.snakemake(TABLES, "--retries", "1").stdout
    assert "failed" not in set(project.table("comparisons")["verdict"])
