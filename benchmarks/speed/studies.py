"""Whole studies, whole process, against the tuned script."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.speed.tables import Shape, Tables
from benchmarks.speed.timing import (
    ORIGINAL,
    ROOT,
    WITHOUT_REPORT,
    call_seconds,
    process_cost,
    ratio,
    show,
    snakemake,
    study_cost,
)

BENCHMARK = ("fisheriris", "ionosphere", "arcene", "hydraulic_pump_flow", "mnist_5k")
MEDIUM = {
    "m40": Shape(40, 5000, 2, 3),
    "m600": Shape(600, 45, 3, 3),
    "m1500": Shape(1500, 8, 5, 3),
    "m3000": Shape(3000, 100, 2, 4),
    "m6500": Shape(6500, 36, 6, 4),
}


def _peer(tables: Tables, paths: Sequence[Path], *flags: str) -> float:
    script = ROOT / "benchmarks/peers/tuned.py"
    return process_cost([sys.executable, script, *flags, *paths], tables.scratch).seconds


def _against_peers(
    tables: Tables, paths: list[Path], *words: str, variants: Sequence[str] = ()
) -> Iterator[str]:
    ours = study_cost(tables.scratch / "run", paths, *words, repeats=3)
    yield f"{tables.origin(paths)}; peak {ours.peak_mb:.0f} MB; results {ours.results_mb:.0f} MB"
    yield ratio("synthtrial", ours.seconds, "tuned script", _peer(tables, paths))
    for variant in variants:
        if variant != "intelex" or find_spec("sklearnex"):
            yield ratio("synthtrial", ours.seconds, variant, _peer(tables, paths, f"--{variant}"))


def benchmark_study(tables: Tables) -> Iterator[str]:
    paths = [tables.path(name) for name in BENCHMARK]
    yield from _against_peers(tables, paths, variants=["intelex"])


def hundred_trials(tables: Tables) -> Iterator[str]:
    paths = [tables.path(name) for name in BENCHMARK]
    ours = study_cost(tables.scratch / "run", paths, keys=ORIGINAL | {"trials": 100}, repeats=3)
    yield f"{tables.origin(paths)}; results {ours.results_mb:.0f} MB"
    yield ratio("synthtrial", ours.seconds, "tuned script", _peer(tables, paths, "--trials=100"))


def every_default(tables: Tables) -> Iterator[str]:
    path, folder = tables.mixed("credit_g", 1000), tables.scratch / "defaults"
    command, times = [sys.executable, "-m", "synthtrial", "run", path, "-d", folder], []
    for _ in range(3):
        shutil.rmtree(folder, ignore_errors=True)
        times.append(process_cost(command, tables.scratch).seconds)
    yield ratio("synthtrial run", sorted(times)[1], "tuned script", _peer(tables, [path]))


def tall_study(tables: Tables) -> Iterator[str]:
    names = ("letter", "shuttle", "spambase", "vehicle", "dry_bean")
    return _against_peers(tables, [tables.path(name) for name in names])


def wide_study(tables: Tables) -> Iterator[str]:
    return _against_peers(tables, [tables.path("spectra"), tables.path("images")])


def medium_study(tables: Tables) -> Iterator[str]:
    paths = [tables.path(name, shape) for name, shape in MEDIUM.items()]
    return _against_peers(tables, paths, variants=["intelex"])


def small_tables(tables: Tables, count: int) -> list[Path]:
    rng = np.random.default_rng(0)
    shapes = [
        Shape(*map(int, rng.integers([100, 4, 2], [600, 31, 5])), rng.uniform(1.5, 5))
        for _ in range(count)
    ]
    return [tables.path(f"small{number}", shape) for number, shape in enumerate(shapes)]


def many_datasets(tables: Tables) -> Iterator[str]:
    return _against_peers(tables, small_tables(tables, 100), WITHOUT_REPORT)


def single_tables(tables: Tables) -> Iterator[str]:
    for name in ("fisheriris", "ionosphere", "hydraulic_pump_flow", "vehicle"):
        paths = [tables.path(name)]
        ours = study_cost(tables.scratch / "run", paths, repeats=3).seconds
        theirs = sorted(_peer(tables, paths) for _ in range(3))[1]
        yield f"{name}: {show(ours)}; tuned script {show(theirs)}; {ours - theirs:+.1f} s"


def start_up(tables: Tables) -> Iterator[str]:
    folder, paths = tables.scratch / "run", [tables.path(name) for name in BENCHMARK]
    cache = str(tables.scratch / "compiled")
    cold, warm = (study_cost(folder, paths, NUMBA_CACHE_DIR=cache).seconds for _ in range(2))
    yield f"first run, with compilation: {show(cold)}, which is {cold - warm:+.1f} s"
    empty = tables.scratch / "empty"
    empty.mkdir(exist_ok=True)
    (empty / "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
    commands = {
        folder: snakemake(folder),
        empty: [sys.executable, "-m", "snakemake", "--cores", "2"],
    }
    idle, bare = (
        call_seconds(lambda c=command, f=where: process_cost(c, f), 6)
        for where, command in commands.items()
    )
    yield f"nothing to do: {show(idle)}; empty Snakefile {show(bare)}; ratio {idle / bare:.2f}"
    help_ = [sys.executable, "-m", "synthtrial", "--help"]
    yield f"synthtrial --help: {show(call_seconds(lambda: process_cost(help_, empty)))}"
