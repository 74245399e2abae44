"""Run `python -m benchmarks.units noise`, `independent` or `cost`. Times are CPU seconds."""

import argparse
from time import process_time

import numpy as np
import pandas as pd

import synthtrial
from benchmarks.units.simulated import DEPENDENT, INDEPENDENT, independent, subjects
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.datasets.load import dataset_from_memory


def noise(args: argparse.Namespace) -> None:
    """Nothing predicts these labels, so the real arm should score 0.5 and no arm should differ."""
    print(f"{'table':<34}{'stopped':>8}{'real arm':>10}{'false verdicts':>16}")
    design = {"trials": args.trials, "per_class": 200, "classifiers": args.classifier}
    design |= {"metric": "balanced_accuracy", "arms": ["mixed", "real"]}
    for kind, make in DEPENDENT.items():
        rows = []
        for seed in range(args.tables or 40):
            table = make(np.random.default_rng([args.seed, seed]))
            try:
                study = synthtrial.compare(table, "label", independent=args.by_row, **design)
            except UserError:
                continue
            rows.append(study.comparisons.query("comparison == 'mixed-real'").iloc[0])
        score = f"{np.mean([row.mean_b for row in rows]):.3f}" if rows else ""
        false = f"{sum(row.verdict in ('better', 'worse') for row in rows)} of {len(rows)}"
        print(f"{kind:<34}{(args.tables or 40) - len(rows):>8}{score:>10}{false:>16}", flush=True)


def independent_rows(args: argparse.Namespace) -> None:
    """Any grouping, split by time or stop is a false alarm."""
    tables = args.tables or 200
    for kind in INDEPENDENT:
        alarms = 0
        for seed in range(tables):
            rng = np.random.default_rng([args.seed, seed])
            table = independent(kind, rng)
            table["date"] = 20240101 + rng.integers(0, 28, len(table))
            try:
                alarms += dataset_from_memory("a", table, "label").split_by != "rows"
            except UserError as error:
                alarms += "no column is left" not in str(error)
        print(f"{kind:<34}{alarms:>4} of {tables}", flush=True)


def cost(args: argparse.Namespace) -> None:
    """Loading with and without the search, beside a default `compare` on the same 20 columns."""
    print(f"{'rows':>10}  {'table':<12}{'load':>8}{'search':>8}{'study':>8}")
    synthtrial.compare(subjects(np.random.default_rng(0), 0.1), "label", trials=2)
    for rows in args.rows:
        rng = np.random.default_rng(args.seed)
        for kind, size, spread in [("independent", 1, 0), ("repeats", 4, 0), ("clumps", 4, 0.05)]:
            own = rng.permutation(rows) // size
            centres = rng.normal(size=(own.max() + 1, 20))
            X = pd.DataFrame(centres[own] + rng.normal(0, spread, (rows, 20)))
            y = (centres[:, :3].sum(axis=1) + rng.normal(size=len(centres)) > 0)[own]
            times = [process_time()]
            for vouched in (True, False):
                dataset_from_memory("a", X, y, independent=vouched)
                times.append(process_time())
            load, both = np.diff(times)
            study = ""
            if kind == "independent" and not args.no_study:
                synthtrial.compare(X, y)
                study = f"{process_time() - times[-1]:.2f}"
            print(f"{rows:>10,}  {kind:<12}{load:>8.3f}{both - load:>8.3f}{study:>8}", flush=True)


if __name__ == "__main__":
    parts = {"noise": noise, "independent": independent_rows, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--tables", type=int, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--classifier", default="knn")
    parser.add_argument("--by-row", action="store_true", help="noise: turn the search off")
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000, 100_000, 1_000_000])
    parser.add_argument("--no-study", action="store_true", help="cost: time only the loading")
    arguments = parser.parse_args()
    with one_thread():
        parts[arguments.part](arguments)
