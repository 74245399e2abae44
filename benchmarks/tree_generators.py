"""`cart` against R's rpart, and `arf` against arfpy: CPU seconds on one thread, and fidelity.

    python -m benchmarks.tree_generators --rscript r-env/bin/Rscript --arfpy arf-env/bin/python

arfpy 0.1.1 needs an environment with "numpy<2.4" and "pandas<3". Fidelity is measured here by
scikit-learn and SciPy, so it does not rest on synthtrial's own measures.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.mixed_table import mixed_table
from synthtrial import ArfGenerator, CartGenerator

PEERS = Path(__file__).parent / "peers"
HELD = 0.2


def ours(kind: type, real: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, float]:
    start = time.process_time()
    generator = kind().fit(real.drop(columns="label"), real["label"])
    made, labels = generator.sample(real["label"].value_counts().to_dict(), seed)
    return made.assign(label=labels), time.process_time() - start


def theirs(command: list[str], real: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, float]:
    with TemporaryDirectory() as folder:
        given, made = Path(folder, "real.csv"), Path(folder, "made.csv")
        real.to_csv(given, index=False)
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        seconds = subprocess.check_output([*command, given, made, str(seed)], env=environment)
        return pd.read_csv(made), float(seconds)


def fidelity(real: pd.DataFrame, held: pd.DataFrame, made: pd.DataFrame) -> dict[str, float]:
    """The area for holdout against generated rows, and mean gaps of columns and correlations."""
    tables = pd.concat([real, held, made.sample(frac=1, random_state=0)], keys=range(3))
    real, held, made = (pd.get_dummies(tables).astype(float).loc[at] for at in range(3))
    shown, scored = made[len(held) :], made[: len(held)]
    model = HistGradientBoostingClassifier(max_depth=4, early_stopping=False, random_state=0)
    model.fit(np.vstack([real, shown]), np.repeat([0, 1], [len(real), len(shown)]))
    scores = model.decision_function(np.vstack([held, scored]))
    return {
        "auc": roc_auc_score(np.repeat([0, 1], len(held)), scores),
        "columns": ks_2samp(real, made, method="asymp").statistic.mean(),
        "pairs": np.nanmean(abs(real.corr("spearman") - made.corr("spearman"))),
    }


def measure(table: pd.DataFrame, seed: int, args: argparse.Namespace) -> list[dict[str, object]]:
    held, real = table[: int(HELD * len(table))], table[int(HELD * len(table)) :]
    runs = {"cart": ours(CartGenerator, real, seed), "arf": ours(ArfGenerator, real, seed)}
    if args.rscript:
        runs["rpart"] = theirs([args.rscript, str(PEERS / "cart.R")], real, seed)
    if args.arfpy:
        runs["arfpy"] = theirs([args.arfpy, "-Wignore", str(PEERS / "run_arfpy.py")], real, seed)
    return [
        {"rows": len(real), "generator": name, "seconds": seconds, **fidelity(real, held, made)}
        for name, (made, seconds) in runs.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", help="the Rscript of an R that has rpart")
    parser.add_argument("--arfpy", help="the Python of an environment that has arfpy")
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 30_000])
    parser.add_argument("--table", help='a Parquet file with a text column "label" and no gaps')
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    lines = []
    with threadpool_limits(1):
        for seed in range(args.repeats):
            if args.table:
                tables = [pd.read_parquet(args.table).sample(frac=1, random_state=seed)]
            else:
                tables = [mixed_table(round(rows / (1 - HELD)), seed) for rows in args.rows]
            lines += [line for table in tables for line in measure(table, seed, args)]
    print(pd.DataFrame(lines).groupby(["rows", "generator"]).mean().round(4))


if __name__ == "__main__":
    main()
