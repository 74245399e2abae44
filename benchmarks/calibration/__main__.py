"""Measure how often each interval misses a known truth: python -m benchmarks.calibration"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.calibration import measure, present
from benchmarks.calibration.cells import DEVELOPMENT, JUDGING, TRIAL_COUNTS, Cell, table_cells
from benchmarks.calibration.methods import studies
from benchmarks.calibration.simulate import Record, record_path, simulate_missing
from synthtrial.base.blas import one_thread


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--datasets", type=int, default=400, help="from each population")
    parser.add_argument("--tables", type=Path, help="a folder of large Parquet tables to add")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("benchmarks/output/calibration"),
        help="trials found here are reused; empty it after changing how trials run",
    )
    args = parser.parse_args()
    judging = [*JUDGING, *(table_cells(args.tables) if args.tables else [])]
    rows = defaultdict(list)
    for role, cells in {"judging": judging, "development": DEVELOPMENT}.items():
        for cell in cells:
            print(f"{role}: {cell.name}", flush=True)
            with one_thread():
                simulate_missing(cell, args.datasets, args.output)
            for table, found in _measure(cell, args.datasets, args.output):
                rows[table] += [{"role": role, "cell": cell.name, **row} for row in found]
    results = {table: pd.DataFrame(found) for table, found in rows.items()}
    results["coverage"].to_csv(args.output / "coverage.csv", index=False)
    present.draw(results["coverage"], args.output / "calibration.svg")
    for title, table in present.tables(results):
        print(f"\n## {title}\n\n{present.markdown(table)}")


def _measure(
    cell: Cell, datasets: int, folder: Path
) -> Iterator[tuple[str, Iterator[measure.Row]]]:
    def records(kind: str, count: int) -> list[Record]:
        return [dict(np.load(record_path(folder, cell, n, kind))) for n in range(count)]

    counts = [n for n in TRIAL_COUNTS if n <= cell.trials]
    by_trials = studies(records("trials", datasets), counts, cell.classifier == "svm")
    yield "coverage", measure.coverage(by_trials)
    if cell.halves:
        halves = records("halves", min(cell.halves, datasets))
        yield "halves", measure.coverage_with_halves(by_trials, halves)
    if 100 in by_trials:
        yield "advice", measure.advice_outcomes(by_trials[15], by_trials[100])
    if cell.population == "noise":
        yield "noise", measure.false_verdicts(by_trials[100])


if __name__ == "__main__":
    main()
