"""How much memory a run can have."""

from pathlib import Path

_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory_bytes() -> int:
    """The machine's memory, or its container's limit if that is lower."""
    import psutil  # here, because loading a small file never asks

    limit = _CGROUP_LIMIT.read_text().strip() if _CGROUP_LIMIT.exists() else "max"
    total = psutil.virtual_memory().total
    return min(total, int(limit)) if limit.isdecimal() else total
