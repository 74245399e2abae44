"""Fidelity against SDMetrics' quality report, on tables with planted faults.

    python -m benchmarks.fidelity        # in an environment that has sdmetrics too

Each table is fresh rows from the source of the real ones, with one fault at some strength. Times
are CPU seconds on one thread.
"""

import argparse
import time
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sdmetrics.reports import QualityReport
from threadpoolctl import threadpool_limits

from benchmarks.mixed_table import mixed_table
from synthtrial.datasets.frames import to_coded
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import GeneratedRows
from synthtrial.study.fidelity.measuring import measure_fidelity

STRENGTHS = (0.25, 0.5, 1.0)


def planted(fresh: pd.DataFrame, real: pd.DataFrame) -> Iterator[tuple[str, float, pd.DataFrame]]:
    yield "none", 0, fresh
    copied = real.assign(height=real["height"] + 0.01)
    for strength in STRENGTHS:
        hit = pd.Series(np.arange(len(fresh)) < strength * len(fresh))
        lost = hit & (fresh["town"] == "c")
        yield "shifted income", strength, fresh.assign(income=fresh["income"] * (1 + strength))
        broken = fresh["weight"].mask(hit, fresh["weight"].to_numpy()[::-1])
        yield "broken weight", strength, fresh.assign(weight=broken)
        yield "lost town", strength, fresh.assign(town=fresh["town"].mask(lost, "e"))
        yield "near copies", strength, fresh.mask(hit, copied, axis=0)


def theirs(real: pd.DataFrame, made: pd.DataFrame) -> dict[str, object]:
    numeric = set(real.select_dtypes("number"))
    columns = {name: {"sdtype": "numerical" if name in numeric else "categorical"} for name in real}
    report, start = QualityReport(), time.process_time()
    metadata = {"tables": {"table": {"columns": columns}}}
    report.generate({"table": real}, {"table": made}, metadata, verbose=False)
    seconds, shapes = time.process_time() - start, report.get_details("Column Shapes")
    return {
        "their_seconds": seconds,
        "their_loss": 1 - report.get_score(),
        "their_column": shapes["Column"][shapes["Score"].idxmin()],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=30_000)
    rows = parser.parse_args().rows
    table = mixed_table(rows + rows // 4, 0)
    dataset = dataset_from_memory("data", table, "label", independent=True)
    training, holdout = TrainingRows(dataset, np.arange(rows)), np.arange(rows, len(table))
    lines = []
    for fault, strength, made in planted(mixed_table(rows, 1), table[:rows]):
        coded = to_coded(pd.concat([made, table]))[0][:rows]
        generated, start = (
            GeneratedRows(coded[:, :-1], coded[:, -1].astype(int)),
            time.process_time(),
        )
        found = measure_fidelity(training, holdout, generated, 0)
        ours = {
            "seconds": time.process_time() - start,
            "auc": found.distinguish_auc,
            "near": found.near_copy_share,
            "column": found.worst_columns[0],
            "pair": " & ".join(found.worst_pairs[0]),
        }
        lines.append({"fault": fault, "strength": strength} | ours | theirs(table[:rows], made))
    results = pd.DataFrame(lines).sort_values(["fault", "strength"])
    print(results.round(4).to_string(index=False))
    for name, own in [("all tables", results), *results.query("fault != 'none'").groupby("fault")]:
        print(f"{name}: rank correlation {spearmanr(own['auc'], own['their_loss']).statistic:.2f}")
    print(f"{results['their_seconds'].median() / results['seconds'].median():.1f} times as fast")


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
