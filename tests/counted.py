"""A small study whose generator and classifier count their fits."""

import os
import signal
import subprocess
import time
from collections import Counter

from projects import TABLES, Project, blobs

CODE = """
import os
from pathlib import Path
import numpy as np

def note(word):
    with open(os.environ["FITS"], "a") as file:
        print(word, file=file)

class Jitter:
    def fit(self, X, y):
        note("generator")
        self.X, self.y = np.asarray(X), np.asarray(y)
        self.scale = float(Path(__file__).with_name("scale.txt").read_text())

    def sample(self, counts, rng):
        picks = [rng.choice(np.flatnonzero(self.y == c), n) for c, n in counts.items()]
        rows = np.concatenate(picks)
        return rng.normal(self.X[rows], self.scale), self.y[rows]

class Nearest:
    def fit(self, X, y):
        note("classifier")
        self.X, self.y = np.asarray(X), np.asarray(y)

    def predict(self, X):
        return self.y[((np.asarray(X)[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]
"""
KEYS = {
    "trials": 2,
    "block_trials": 2,
    "control": False,
    "curve": False,
    "per_class": 10,
    "generators": ["mine.py:Jitter"],
    "classifiers": ["mine.py:Nearest"],
}


class Counted(Project):
    def __init__(self, folder):
        super().__init__(folder)
        self.count_file = self.folder.parent / f"{self.folder.name}-fits.txt"
        self.environment["FITS"] = str(self.count_file)

    def prepare(self, **keys):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "mine.py").write_text(CODE)
        (self.folder / "scale.txt").write_text("0.1")
        return self.configure(**KEYS | keys).add_table("one", blobs())

    def fits(self, *words, **options):
        """Run the study, and count the fits of the generator and of the classifier."""
        self.count_file.write_text("")
        self.output = self.snakemake(TABLES, *words, cores=1, **options).stdout
        return Counter(self.count_file.read_text().split())

    def started(self, command):
        """Start a run, and return it once it has fitted something, or has ended."""
        self.count_file.write_text("")
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        run = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, start_new_session=True, **streams
        )
        while run.poll() is None and not self.count_file.stat().st_size:
            time.sleep(0.002)
        return run

    def killed(self, command, seconds):
        run = self.started(command)
        time.sleep(seconds)
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
