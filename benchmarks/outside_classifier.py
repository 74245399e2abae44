"""What a study with a scikit-learn classifier costs, beyond its fits.

python benchmarks/outside_classifier.py [--cores 2] [--trials 15] [--per-class 500]

Times two whole processes: the workflow on the digits with a random forest, from an empty folder to
the report, and a joblib loop that only fits and predicts. The loop is handed the study's own rows
and seeds beforehand, and must get the same number of holdout rows right.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from synthtrial.base.seeding import integer_seed, stream
from synthtrial.config.components import GeneratorConfig
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import load_dataset
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Trial

SNAKEFILE = Path(__file__).resolve().parents[1] / "Snakefile"
LOOP = """
import json, sys
import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier

def correct(path):
    fit = np.load(path)
    model = RandomForestClassifier(random_state=int(fit["seed"])).fit(fit["X"], fit["y"])
    return int((model.predict(fit["holdout"]) == fit["truth"]).sum())

cores, *paths = sys.argv[1:]
print(json.dumps(Parallel(int(cores))(delayed(correct)(path) for path in paths)))
"""


def save_fits(folder: Path, trials: int, per_class: int) -> list[tuple[int, str]]:
    """Save each fit's rows as TRIAL-ARM.npz, and list the fits."""
    dataset, fits = load_dataset("digits", DatasetConfig(source="sklearn:digits")), []
    for number in range(trials):
        trial = Trial(dataset, partition(dataset, 0, number, 0.2), 0)
        real, held = trial.training, trial.split.holdout
        made = trial.generate(GeneratorConfig(name="gaussian"), str(per_class)).rows.in_full(real)
        for arm, parts in {"mixed": [real, made], "generated": [made], "real": [real]}.items():
            np.savez(
                folder / f"{number}-{arm}.npz",
                X=np.concatenate([part.values for part in parts]),
                y=np.concatenate([part.labels for part in parts]),
                holdout=dataset.values[held],
                truth=dataset.labels[held],
                seed=integer_seed(stream(0, "digits", number, "train")),
            )
            fits.append((number, arm))
    return fits


def timed(words: list[object], folder: Path) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    parser.add_argument("--trials", type=int, default=15)
    parser.add_argument("--per-class", type=int, default=500)
    args = parser.parse_args()
    config = {
        "trials": args.trials,
        "control": False,
        "curve": False,
        "per_class": args.per_class,
        "classifiers": ["sklearn.ensemble:RandomForestClassifier"],
        "datasets": {"digits": "sklearn:digits"},
    }
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "study.yaml").write_text(json.dumps(config))
        fits = save_fits(folder, args.trials, args.per_class)
        paths = [f"{trial}-{arm}.npz" for trial, arm in fits]
        loop, printed = timed(["-c", LOOP, args.cores, *paths], folder)
        flags = ["-s", SNAKEFILE, "--cores", args.cores, "--configfile", "study.yaml"]
        study, _ = timed(["-m", "snakemake", *flags], folder)
        trials = pd.read_parquet(folder / "results/trials.parquet").set_index(["trial", "arm"])
    same = int((trials.loc[fits, "n_correct"] == json.loads(printed)).sum())
    print(f"{len(fits)} fits on {args.cores} cores, of which {same} scored alike in both")
    print(f"joblib loop {loop:.1f} s, study {study:.1f} s: {study / loop - 1:+.1%}")


if __name__ == "__main__":
    main()
