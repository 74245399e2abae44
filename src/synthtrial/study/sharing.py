"""Share a run's trials between this process and some others. No result depends on how."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise

import numpy as np
from joblib.externals.loky import get_reusable_executor

from synthtrial.study.running import Run

_PARTS = 12  # for each core, so that all finish at about the same time


def run_shared(run: Run, cores: int) -> None:
    """This process works from the start, while the others still import their libraries."""
    trials = run.design.trial_count
    cuts = np.unique(np.linspace(0, trials, _PARTS * cores + 1).astype(int)).tolist()
    numbers = [range(*ends) for ends in pairwise(cuts)]
    waiting, parts = deque(numbers), {}
    workers = get_reusable_executor(cores - 1)

    def work(elsewhere: bool) -> None:
        try:
            while own := _taken(waiting):
                parts[own] = workers.submit(run.part, own).result() if elsewhere else run.part(own)
        finally:
            waiting.clear()  # after an error, nothing more is started

    with ThreadPoolExecutor(cores - 1) as threads:
        helpers = [threads.submit(work, True) for _ in range(cores - 1)]
        work(False)
        for helper in helpers:
            helper.result()
    for own in numbers:
        run.add(parts[own])


def _taken(waiting: deque[range]) -> range:
    with suppress(IndexError):
        return waiting.popleft()
    return range(0)
