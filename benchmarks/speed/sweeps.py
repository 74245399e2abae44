"""Sweeps, and what the answers and a second core cost in them."""

import json
from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import Any
from unittest.mock import patch

import pandas as pd

from benchmarks.speed.studies import small_tables
from benchmarks.speed.tables import Tables
from benchmarks.speed.timing import (
    WITHOUT_REPORT,
    call_seconds,
    process_cost,
    show,
    snakemake,
    study_cost,
)
from synthtrial import compare
from synthtrial.study import analysis, running

SWEEP = {
    "generators": ["gaussian", "copula", "smote"],
    "classifiers": ["svm", "logistic"],
    "per_class": [50, 200, 1000, "real"],
}


def sweep(tables: Tables) -> Iterator[str]:
    paths, folder = small_tables(tables, 3), tables.scratch / "run"
    frames = list(map(pd.read_parquet, paths))
    compare(frames[0], "label", trials=2, **SWEEP)
    alone = call_seconds(lambda: [compare(frame, "label", **SWEEP) for frame in frames])
    whole = study_cost(folder, paths, keys=SWEEP).seconds
    yield f"sweep: {show(whole)}; compare {show(alone)}; 3 s + {(whole - 3) / alone:.2f} of it"

    tables_only, config = snakemake(folder, WITHOUT_REPORT), folder / "study.json"
    idle = call_seconds(lambda: process_cost(tables_only, folder), 5)
    config.write_text(json.dumps(json.loads(config.read_text()) | {"metric": "mcc"}))
    again = process_cost(tables_only, folder).seconds
    yield f"another metric: {show(again)}; nothing to do {show(idle)}; ratio {again / idle:.1f}"


def two_cores(tables: Tables) -> Iterator[str]:
    study = partial(compare, pd.read_parquet(small_tables(tables, 1)[0]), "label", **SWEEP)
    study(trials=2)
    one, first, later = (call_seconds(partial(study, cores=cores)) for cores in (1, 2, 2))
    yield f"one core {show(one)}; two {one / first:.2f} times as fast, and {one / later:.2f} again"


def answers_share(tables: Tables) -> Iterator[str]:
    frame, spent = pd.read_parquet(small_tables(tables, 1)[0]), []
    keys: dict[str, Any] = {"generators": ["gaussian", "copula", "smote", "kde"]}
    keys["per_class"] = range(20, 1001, 20)

    def timed(module: Any, name: str) -> Any:
        function = getattr(module, name)

        def call(*args: Any) -> Any:
            start, result = perf_counter(), function(*args)
            result = list(result) if isinstance(result, Iterator) else result
            spent.append(perf_counter() - start)
            return result

        return patch.object(module, name, call)

    compare(frame, "label", trials=2)
    with timed(analysis, "bounds"), timed(analysis, "ranked"), timed(running, "measure_fidelity"):
        whole = call_seconds(partial(compare, frame, "label", **keys))
    yield f"200 settings: {show(whole)}; answers, ranking and fidelity {sum(spent) / whole:.0%}"
