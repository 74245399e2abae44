"""How often OneVsOneSVM predicts what per-pair libsvm does: python -m benchmarks.agreement FOLDER

It takes the numeric columns, with gaps filled, of every Parquet table in FOLDER that has a `label`.
Each is split 80/20, and fitted as it is and with its columns moved by 1e6 and rescaled.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from oracles import libsvm_losses

from synthtrial import OneVsOneSVM


def agreement(X: np.ndarray, y: np.ndarray) -> str:
    rng = np.random.default_rng(0)
    holdout, train = np.split(rng.permutation(len(y)), [len(y) // 5])
    expected = np.unique(y[train])[libsvm_losses(X[train], y[train], X[holdout]).argmin(axis=1)]
    scale = 10 ** rng.uniform(-6, 6, X.shape[1])
    forms = {"plain": X, "offset": X + 1e6, "rescaled": X * scale, "both": (X + 1e6) * scale}
    shares = {
        name: np.mean(OneVsOneSVM().fit(rows[train], y[train]).predict(rows[holdout]) == expected)
        for name, rows in forms.items()
    }
    return f"{len(holdout)} rows; " + ", ".join(
        f"{name} {share:.2%}" for name, share in shares.items()
    )


if __name__ == "__main__":
    for path in sorted(Path(sys.argv[1]).rglob("*.parquet")):
        table = pd.read_parquet(path)
        y = table.pop("label").to_numpy(str)
        X = table.select_dtypes("number").dropna(axis=1, thresh=len(y) // 2)
        if X.shape[1]:
            print(path.stem, agreement(X.fillna(X.median()).to_numpy(float), y), flush=True)
