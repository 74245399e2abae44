"""How much memory, and how many CPUs, a run can have."""

import math
import os
from pathlib import Path


def memory_bytes() -> int:
    """The machine's memory, or its container's limit if that is lower."""
    import psutil  # here, because loading a small file never asks

    return min([psutil.virtual_memory().total, *_container_limit("memory.max")])


def cpu_count() -> int:
    """The CPUs that this process may run on, or its container's share if that is lower."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _container_limit("cpu.max")  # microseconds of work, in a period of so many
    return min(cpus, math.ceil(quota[0] / quota[1])) if quota else cpus


def _container_limit(name: str) -> list[int]:
    path = Path("/sys/fs/cgroup", name)
    words = path.read_text().split() if path.exists() else []
    return list(map(int, words)) if all(map(str.isdecimal, words)) else []
