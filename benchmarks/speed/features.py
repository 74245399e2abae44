"""Every other feature, small and large, so that a slow one shows."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
import scipy.io
from sklearn.datasets import dump_svmlight_file

from benchmarks.speed.tables import Shape, Tables, arrays, simulate
from benchmarks.speed.timing import (
    ROOT,
    WITHOUT_REPORT,
    call_seconds,
    process_cost,
    show,
    snakemake,
    study_cost,
)
from synthtrial import compare
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.loading import read_yaml
from synthtrial.datasets.load import load_dataset
from synthtrial.inference.scoring import METRICS

SIZES = {"small": Shape(300, 10, 3, 3), "large": Shape(20_000, 50, 3, 4)}


def every_feature(tables: Tables) -> Iterator[str]:
    yield from _readers(tables)
    yield from _components()
    yield from _commands(tables)


def _write_arff(table: pd.DataFrame, path: Path) -> None:
    columns = "".join(f"@attribute {name} numeric\n" for name in table.columns[:-1])
    rows = table.to_csv(index=False, header=False)
    path.write_text(f"@relation t\n{columns}@attribute label {{0,1,2}}\n@data\n{rows}")


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "parquet": lambda table, path: table.to_parquet(path),
    "csv": lambda table, path: table.to_csv(path, index=False),
    "semicolon.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "csv.gz": lambda table, path: table.to_csv(path, index=False),
    "txt": lambda table, path: table.to_csv(path, index=False, sep=" "),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "arff": _write_arff,
    "libsvm": lambda table, path: dump_svmlight_file(*arrays(table), str(path), zero_based=False),
    "npz": lambda table, path: np.savez(path, *arrays(table)),
    "mat": lambda table, path: scipy.io.savemat(path, dict(zip("Xy", arrays(table), strict=True))),
}


def _load_seconds(path: Path) -> float:
    return call_seconds(partial(load_dataset, "t", DatasetConfig(source=str(path))), 2)


def _readers(tables: Tables) -> Iterator[str]:
    samples = {size: simulate(shape, 0).round(4) for size, shape in SIZES.items()}
    for suffix, write in _WRITERS.items():
        paths = {size: tables.scratch / f"{size}.{suffix}" for size in samples}
        for size, path in paths.items():
            write(samples[size], path)
        yield f"read {suffix}: " + ", ".join(show(_load_seconds(path)) for path in paths.values())
    path = tables.scratch / "million.csv"
    pyarrow.csv.write_csv(pyarrow.table(simulate(Shape(1_000_000, 50, 2, 3), 0).round(4)), path)
    ours, theirs = (
        min(call_seconds(read, 1e-9) for _ in range(4))
        for read in (
            partial(load_dataset, "t", DatasetConfig(source=str(path))),
            partial(pyarrow.csv.read_csv, path),
        )
    )
    yield f"1,000,000 x 50 CSV: {show(ours)}; pyarrow {show(theirs)}; ratio {ours / theirs:.2f}"


def _components() -> Iterator[str]:
    problems = [arrays(simulate(shape, 0)) for shape in SIZES.values()]
    choices = {
        "generators": GeneratorConfig.BUILT_IN,
        "classifiers": ClassifierConfig.BUILT_IN,
        "metric": [name for name, metric in METRICS.items() if not metric.needs_probabilities],
    }
    for key, names in choices.items():
        for name in names:
            runs = [partial(compare, *problem, trials=2, **{key: name}) for problem in problems]
            runs[0]()
            yield f"2 trials with {name}: " + ", ".join(show(call_seconds(r, 0.3)) for r in runs)


def _commands(tables: Tables) -> Iterator[str]:
    folder, rng = tables.scratch, np.random.default_rng(0)
    for size, shape in SIZES.items():
        whole = simulate(shape, 0).round(4)
        for part, name in enumerate(("train", "synthetic", "holdout")):
            whole[part::3].to_csv(folder / f"{name}.csv", index=False)
        attempts = pd.DataFrame(rng.integers(2, size=(shape.rows // 2, 301))).add_prefix("m")
        attempts.to_csv(folder / "attempts.csv", index=False)
        for words in (
            ["inspect", "train.csv"],
            ["judge", "train.csv", "synthetic.csv", "holdout.csv"],
            ["generate", "train.csv", "--output", "made.csv"],
            ["audit", "attempts.csv", "--label", "m0"],
        ):
            cost = process_cost([sys.executable, "-m", "synthtrial", *words], folder)
            yield f"synthtrial {words[0]}, {size}: {show(cost.seconds)}"
    run = folder / "run"
    default = {"datasets": _default_datasets()}
    yield f"default study: {show(study_cost(run, [], keys=default, repeats=3).seconds)}"
    study_cost(run, [], WITHOUT_REPORT, keys=default)
    report = process_cost(snakemake(run), run)
    size = (run / "results/report.html").stat().st_size / 1e6
    yield f"its report alone, whole process: {show(report.seconds)}, {size:.2f} MB"
    yield f"snakemake reuse: {show(process_cost(snakemake(run, 'reuse'), run).seconds)}"


def _default_datasets() -> dict:
    return read_yaml(ROOT / "config/config.yaml")["datasets"]
