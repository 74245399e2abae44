"""Measure how often each interval misses a known truth: python -m benchmarks.calibration"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.calibration import measure, present
from benchmarks.calibration.cells import Cell
from benchmarks.calibration.development import DEVELOPMENT
from benchmarks.calibration.judging import JUDGING
from benchmarks.calibration.simulate import datasets_of, simulate, weightings
from synthtrial.base.blas import one_thread


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--datasets", type=int, help="from each population (default: 200 or 400)")
    parser.add_argument("--development", action="store_true", help="use the development cells")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("benchmarks/output/calibration"),
        help="what is found here is reused; empty it after changing the product",
    )
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        places = range(len(DEVELOPMENT if args.development else JUDGING))
        found = pd.concat(pool.map(partial(measured, args), places))
    found.to_csv(args.output / "coverage.csv", index=False)
    present.draw(found, args.output / "calibration.svg")
    for title, table in present.tables(found):
        print(f"\n## {title}\n\n{present.markdown(table)}")


def measured(args: argparse.Namespace, place: int) -> pd.DataFrame:
    cell = (DEVELOPMENT if args.development else JUDGING)[place]
    count = args.datasets or cell.datasets
    path = args.output / f"{cell.name}, {count}.csv"
    if not path.exists():
        with one_thread():
            table = pd.DataFrame(_intervals(cell, count, args.output))
        pd.DataFrame(measure.coverage(table)).assign(cell=cell.name).to_csv(path, index=False)
    return pd.read_csv(path)


def _intervals(cell: Cell, count: int, folder: Path) -> Iterator[dict[str, Any]]:
    datasets = datasets_of(cell, count)
    chosen = weightings(cell, datasets)
    for weighted in set(chosen):
        for dataset, own in zip(datasets, chosen, strict=True):
            known = {"dataset": dataset.name, "weighted": weighted, "chosen": own == weighted}
            trials = simulate(cell, dataset, weighted, folder)
            yield from (known | row for row in measure.intervals(cell, dataset, trials))


if __name__ == "__main__":
    main()
