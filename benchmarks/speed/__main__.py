import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.speed import calls, features, scale, studies, sweeps
from benchmarks.speed.tables import Tables

SECTIONS = {
    "study": studies.benchmark_study,
    "hundred": studies.hundred_trials,
    "defaults": studies.every_default,
    "sweep": sweeps.sweep,
    "cores": sweeps.two_cores,
    "answers": sweeps.answers_share,
    "rbf": calls.rbf_fits,
    "judge": calls.five_judged,
    "tall": studies.tall_study,
    "wide": studies.wide_study,
    "medium": studies.medium_study,
    "many": studies.many_datasets,
    "single": studies.single_tables,
    "start": studies.start_up,
    "fit": calls.fits,
    "compare": calls.compare_on_iris,
    "exact": calls.exact_tests,
    "features": features.every_feature,
    "scale": scale.large_studies,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time synthtrial beside its peers.")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument(
        "--tables", type=Path, help="a folder of NAME.parquet files to use in place of stand-ins"
    )
    args = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        tables = Tables(Path(scratch), args.tables)
        for name in args.sections or SECTIONS:
            print(f"\n{name}", flush=True)
            for line in SECTIONS[name](tables):
                print(f"  {line}", flush=True)


main()
