"""The speed baseline: the mixed and generated arms as a careful scikit-learn user scripts them.

    python benchmarks/peers/tuned.py [--intelex | --literal] TABLE.parquet ...

It samples from a low-rank factor, fits StandardScaler and SVC, keeps a joblib worker on each core
and stores nothing. --intelex takes SVC from scikit-learn-intelex. --literal is the word-for-word
port instead: `multivariate_normal`, one process, and a test that lists every sign pattern.
"""

import argparse
from itertools import product

import joblib
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import StandardScaler

PER_CLASS = 1000


def low_rank_draws(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    centre = rows[0] + (rows - rows[0]).mean(axis=0)
    root = (rows - centre) * max(len(rows) - 1, 1) ** -0.5
    root = np.linalg.qr(root, mode="r") if root.shape[0] > root.shape[1] else root
    return rng.standard_normal((PER_CLASS, root.shape[0])) @ root + centre


def literal_draws(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.multivariate_normal(rows.mean(axis=0), np.cov(rows, rowvar=False), PER_CLASS)


def correct_counts(X: np.ndarray, y: np.ndarray, seed: int, variant: str = "") -> list[int]:
    """One trial: how many holdout rows the mixed arm gets right, and the generated arm."""
    if variant == "intelex":
        from sklearnex.svm import SVC
    else:
        from sklearn.svm import SVC
    splitter = StratifiedShuffleSplit(1, test_size=len(y) // 5, random_state=seed)
    train, holdout = next(splitter.split(X, y))
    rng, draw = (
        np.random.default_rng(seed),
        literal_draws if variant == "literal" else low_rank_draws,
    )
    classes = np.unique(y[train])
    rows = np.vstack([X[train], *(draw(X[train[y[train] == label]], rng) for label in classes)])
    labels = np.concatenate([y[train], np.repeat(classes, PER_CLASS)])
    counts = []
    for first in (0, len(train)):
        scaler = StandardScaler()
        model = SVC(kernel="linear").fit(scaler.fit_transform(rows[first:]), labels[first:])
        counts.append(int((model.predict(scaler.transform(X[holdout])) == y[holdout]).sum()))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="+")
    for variant in ("intelex", "literal"):
        parser.add_argument(f"--{variant}", dest="variant", action="store_const", const=variant)
    parser.add_argument("--trials", type=int, default=15)
    args = parser.parse_args()
    with joblib.Parallel(1 if args.variant == "literal" else -1) as pool:
        for path in args.tables:
            table = pd.read_parquet(path)
            y = np.unique(table["label"], return_inverse=True)[1]
            X = pd.get_dummies(table.drop(columns="label")).to_numpy(float)
            jobs = (
                joblib.delayed(correct_counts)(X, y, seed, args.variant)
                for seed in range(args.trials)
            )
            mixed, generated = np.transpose(pool(jobs))
            print(path, mixed.mean(), generated.mean())
            if args.variant == "literal":
                sums = np.array(list(product((-1, 1), repeat=args.trials))) @ (mixed - generated)
                print(np.mean(np.abs(sums) >= abs((mixed - generated).sum())))


if __name__ == "__main__":
    main()
