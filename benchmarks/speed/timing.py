"""Clocks for calls and for whole processes."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[2]
ORIGINAL = {"trials": 15, "per_class": 1000, "metric": "accuracy", "arms": ["mixed", "generated"]}
WITHOUT_REPORT = "results/comparisons.parquet"


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process
    results_mb: float = 0.0


def call_seconds(call: Callable[[], object], budget: float = 1.0) -> float:
    """The median of warm calls. A first call that outlasts the budget is taken as it is."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


def process_cost(command: Sequence[Any], folder: Path, **environment: str) -> Cost:
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = psutil.Popen(
            command, cwd=folder, stdout=output, stderr=output, env=os.environ | environment
        )
        while True:
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                status = process.wait(0.25)
                break
            peak = max(peak, _peak_kb(process))
        seconds = time.perf_counter() - start
        output.seek(0)
        if status:
            raise RuntimeError(output.read()[-3000:])
    return Cost(seconds, peak / 1024)


def _peak_kb(process: psutil.Process) -> int:
    """Linux keeps each process's high-water mark. Elsewhere this is 0."""
    marks = [0]
    with suppress(psutil.Error, OSError):
        for member in (process, *process.children(recursive=True)):
            lines = Path(f"/proc/{member.pid}/status").read_text().splitlines()
            marks += [int(line.split()[1]) for line in lines if line.startswith("VmHWM")]
    return max(marks)


def snakemake(folder: Path, *words: str, cores: int = 2) -> list[Any]:
    flags = ["-s", ROOT / "Snakefile", "--cores", str(cores), "--configfile", folder / "study.json"]
    return [sys.executable, "-m", "snakemake", *words, *flags]


def study_cost(
    folder: Path,
    tables: Sequence[Path],
    *words: str,
    keys: Mapping[str, Any] | None = None,
    cores: int = 2,
    repeats: int = 1,
    **environment: str,
) -> Cost:
    """A run from empty results, by default of the original design; the median of `repeats`."""
    # The tuned script splits by row, so a study that is set against it does too.
    datasets = {
        path.stem: {"source": str(path), "independent": keys is None or "arms" in keys}
        for path in tables
    }
    config = {"datasets": datasets, **(ORIGINAL if keys is None else keys)}
    costs = []
    for _ in range(repeats):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "study.json").write_text(json.dumps(config))
        costs.append(process_cost(snakemake(folder, *words, cores=cores), folder, **environment))
    # A result and its link in the store are one file.
    files = (path.stat() for path in (folder / "results").rglob("*") if path.is_file())
    size = sum({file.st_ino: file.st_size for file in files}.values()) / 1e6
    return sorted(costs)[len(costs) // 2]._replace(results_mb=size)


def show(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def ratio(work: str, ours: float, peer: str, theirs: float) -> str:
    return f"{work}: {show(ours)}; {peer} {show(theirs)}; {theirs / ours:.1f} times"
