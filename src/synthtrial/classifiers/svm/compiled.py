"""How the solvers' inner loops are compiled."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.core import event
from numba.core.registry import cpu_target

# Reordered sums let the loops vectorize. The order is fixed at compile time, so results repeat.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
}
# For routines that only compiled code calls: without a Python entry they compile much sooner.
_WITHOUT_ENTRY: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}
inner: Any = njit(**_WITHOUT_ENTRY)
_SOURCES = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:12]


@inner
def rank(value: float) -> np.int32:
    """An integer that sorts as the float32 does. Only integer maxima compile to vector code."""
    bits = np.float32(value).view(np.int32)
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result beside the source or in the user's cache."""
    # Numba names its cache after the function, and watches only that function's own file. The
    # machine code also holds these options and the routines that it calls from other files.
    function.__qualname__ += f"_{_EDITION}"
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither place can be written to
        return njit(nogil=True, **_OPTIONS)(function)


class _TakeTurns(event.Listener):
    """Numba does not lock its cache, so the workers of a run compile one at a time."""

    def __init__(self, path: str) -> None:
        self._file, self._depth = os.open(path, os.O_RDWR | os.O_CREAT, 0o666), 0

    def on_start(self, _: event.Event) -> None:
        self._lock(1, fcntl.LOCK_EX)

    def on_end(self, _: event.Event) -> None:
        self._lock(-1, fcntl.LOCK_UN)

    def _lock(self, change: int, operation: int) -> None:
        self._depth += change
        if self._depth == max(change, 0):
            with suppress(OSError):  # a file system without flock
                fcntl.flock(self._file, operation)


if _lock_path := os.environ.get("SYNTHTRIAL_COMPILE_LOCK"):
    import fcntl

    cpu_target.target_context.refresh()  # Numba's slow set-up, which needs no turn
    event.register("numba:compiler_lock", _TakeTurns(_lock_path))
