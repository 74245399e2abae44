"""Large studies, each beside one a tenth of its size. All three arms, with the report."""

from collections.abc import Iterator

from benchmarks.speed.studies import small_tables
from benchmarks.speed.tables import Shape, Tables
from benchmarks.speed.timing import ORIGINAL, show, study_cost


def large_studies(tables: Tables) -> Iterator[str]:
    def one(rows: int, columns: int, classes: int) -> list:
        return [tables.path(f"t{rows}x{columns}", Shape(rows, columns, classes, 4))]

    pairs = {
        "datasets, 100 trials each": {n: (small_tables(tables, n), 100) for n in (10, 100)},
        "trials, 150 x 4": {n: (one(150, 4, 3), n) for n in (1000, 10_000)},
        "rows x 50": {n: (one(n, 50, 2), 15) for n in (100_000, 1_000_000)},
        "columns x 200 rows": {n: (one(200, n, 2), 15) for n in (10_000, 100_000)},
        "classes, 10,000 x 20": {100: (one(10_000, 20, 100), 15)},
    }
    for name, sizes in pairs.items():
        for size, (paths, trials) in sizes.items():
            keys = ORIGINAL | {
                "trials": trials,
                "control": False,
                "curve": False,
                "arms": ["mixed", "generated", "real"],
            }
            cost = study_cost(tables.scratch / "run", paths, keys=keys)
            yield (
                f"{size:,} {name}: {show(cost.seconds)}; peak {cost.peak_mb:.0f} MB; "
                f"results {cost.results_mb:.0f} MB"
            )
