"""The speed of the audit, and of the reuse experiment against a plain loop of SVC, on one core.

python -m benchmarks.reuse_speed
"""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
from oracles import agreement, svc_loop
from threadpoolctl import threadpool_limits

from synthtrial import audit
from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.reuse.experiment import run

AUDITS = [(80, 300, 2), (80, 300, 10), (10_000, 1_000, 2), (10_000, 1_000, 10)]


def warm_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time, after one run that is not counted."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def audit_seconds(rows: int, attempts: int, classes: int) -> float:
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    predictions = rng.integers(classes, size=(rows, attempts))
    return warm_seconds(lambda: audit(labels, predictions))


def main() -> None:
    config = ReuseConfig()
    with threadpool_limits(1):
        for rows, attempts, classes in AUDITS:
            seconds = audit_seconds(rows, attempts, classes)
            print(f"audit of {attempts} attempts, {rows} rows, {classes} classes: {seconds:.3f} s")
        ours, plain = warm_seconds(lambda: run(config, 0)), warm_seconds(lambda: svc_loop(config))
        print(f"one run, all columns: {ours:.3f} s; SVC loop: {plain:.3f} s; {plain / ours:.1f}x")
        shares = [agreement(config, repeat) for repeat in range(5)]
        print(f"same predictions in 5 runs: mean {np.mean(shares):.4%}, least {min(shares):.4%}")


if __name__ == "__main__":
    main()
