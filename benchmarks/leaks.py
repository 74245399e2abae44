"""How often `judge` refuses honest tables, and catches leaking ones: python -m benchmarks.leaks"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.calibration.present import markdown
from synthtrial.base.arrays import Floats
from synthtrial.base.blas import one_thread
from synthtrial.config.catalog.generators import GENERATORS
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.load import checked_config, load_dataset
from synthtrial.datasets.splits import partition
from synthtrial.holdout.leak_check import LeakCheck
from synthtrial.study.trial import Trial


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.leaks", description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="each with a column `label`")
    parser.add_argument("--splits", type=int, default=10, help="2 for a table over 4,000 rows")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rows: list[dict[str, Any]] = []
    with one_thread():
        for path in args.tables:
            dataset = load_dataset(path.stem, checked_config(source=str(path)))
            for number in range(args.splits if len(dataset.labels) <= 4000 else 2):
                rows += refusals(dataset, args.seed, number)
    table = pd.DataFrame(rows)
    shares = table.pivot_table("refused", "table", "kind", margins=True, sort=False)
    print(markdown(shares.iloc[:, :-1].map("{:.1%}".format)))
    print(
        table[table.kind.str.startswith("honest")].groupby("generator").refused.agg(["sum", "size"])
    )


def refusals(dataset: Dataset, seed: int, number: int) -> Iterator[dict[str, Any]]:
    """Each generator's table, and the same with a fifth of the holdout in it."""
    trial = Trial(dataset, partition(dataset, seed, number, 0.2), seed)
    held, rng = dataset.values[trial.split.holdout], np.random.default_rng([seed, number])
    check = LeakCheck(trial.training, held)
    numeric = np.array([column not in dataset.categories for column in range(held.shape[1])])
    spread = np.nan_to_num(pd.DataFrame(dataset.values).std().to_numpy()) * numeric
    # As the real table is written, and then a tenth of the spread, to the power of ten below it.
    written, coarse = (
        _written_steps(dataset.values),
        10 ** np.floor(np.log10(spread / 10 + ~(spread > 0))),
    )
    for name in GENERATORS:
        made = (
            trial.generate(GeneratorConfig(name=name), "real").rows.in_full(trial.training).values
        )
        stolen = rng.permutation(held)[: -(-len(held) // 5)]
        tables = {
            "honest": made,
            "honest, rounded": _rounded(made, written),
            "exact": np.vstack([made, stolen]),
            "rounded": _rounded(np.vstack([made, stolen]), coarse),
            "noise": np.vstack([made, rng.normal(stolen, 0.01 * spread)]),
        }
        for kind, table in tables.items():
            refused = check.of(table).is_shown
            yield {"table": dataset.name, "generator": name, "kind": kind, "refused": refused}


def _written_steps(values: Floats) -> Floats:
    steps = np.full(values.shape[1], 1e-9)
    for step in 10.0 ** np.arange(-8, 1):
        steps[(np.nan_to_num(np.abs(_rounded(values, step) - values)) < 1e-11).all(axis=0)] = step
    return steps


def _rounded(values: Floats, steps: Any) -> Floats:
    return np.round(values / steps) * steps


if __name__ == "__main__":
    main()
