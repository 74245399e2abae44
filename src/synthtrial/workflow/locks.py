"""Keep two runs out of one results folder, and tell a dead run's lock from a live one's.

Every run holds a shared `flock` from the moment its Snakefile is read. The system drops it when the
process ends, however it ends, so whoever gets it exclusively knows that no run is left.
"""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from synthtrial.base.errors import UserError

STATE = Path(".snakemake/synthtrial")
_OURS = ("results/datasets/", "results/reuse/", "results/comparisons.", "results/report.")


def _open() -> int:
    STATE.mkdir(parents=True, exist_ok=True)
    return os.open(STATE / "alive", os.O_RDWR | os.O_CREAT, 0o666)


def announce_run() -> None:
    with suppress(OSError):  # a file system without flock never has its locks cleared either
        fcntl.flock(_open(), fcntl.LOCK_SH)


def claim(store: Path) -> None:
    """Hold a store until this process ends. Snakemake takes its own lock only after planning."""
    store.mkdir(parents=True, exist_ok=True)
    lock = os.open(store / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(
            f"{store.parent} cannot be locked, since another run is using it. Wait for it to end."
        ) from None
    except OSError:  # a file system without flock
        pass


def clear_dead_locks() -> bool:
    """Remove the locks of dead synthtrial runs in this folder, and say whether there were any."""
    with os.fdopen(_open()) as alive:
        try:
            fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        locks = Path(".snakemake/locks").glob("*.lock")
        dead = [lock for lock in locks if any(path in lock.read_text() for path in _OURS)]
        for lock in dead:
            lock.unlink()
    return bool(dead)
