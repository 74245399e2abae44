"""Measure how often each interval misses a known truth: python -m benchmarks.calibration"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.calibration import measure, present
from benchmarks.calibration.cells import DEVELOPMENT, JUDGING, Cell
from benchmarks.calibration.simulate import simulate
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
    with one_thread():
        cells = DEVELOPMENT if args.development else JUDGING
        found = pd.concat(
            [measured(cell, args.datasets or cell.datasets, args.output) for cell in cells]
        )
    found.to_csv(args.output / "coverage.csv", index=False)
    present.draw(found, args.output / "calibration.svg")
    for title, table in present.tables(found):
        print(f"\n## {title}\n\n{present.markdown(table)}")


def measured(cell: Cell, datasets: int, folder: Path) -> pd.DataFrame:
    path = folder / f"{cell.name}, {datasets}.csv"
    if not path.exists():
        studies = (measure.intervals(cell, *simulate(cell, n, folder)) for n in range(datasets))
        pd.DataFrame(measure.coverage(studies)).assign(cell=cell.name).to_csv(path, index=False)
    return pd.read_csv(path)


if __name__ == "__main__":
    main()
