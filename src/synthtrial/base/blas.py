"""One BLAS thread: sums then come out the same whatever the number of cores."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """BLAS has one limit for the whole process, so the last thread to leave lifts it."""

    def __init__(self) -> None:
        self._lock, self._undo = threading.Lock(), ExitStack()
        self._holders = 0
        self._limited: ThreadpoolController | None = None

    @contextmanager
    def held(self, blas: ThreadpoolController) -> Iterator[None]:
        with self._lock:
            if blas is not self._limited:
                self._undo.enter_context(blas.limit(limits=1))
                self._limited = blas
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._undo.close()
                    self._limited = None


_BLAS = _SharedLimit()


@contextmanager
def one_thread() -> Iterator[None]:
    import scipy.linalg  # noqa: F401 (the compiled solvers use its BLAS, which must be loaded first)

    blas, openmp = _controllers(len(sys.modules))
    with _BLAS.held(blas), openmp.limit(limits=1):  # each thread has its own OpenMP limit
        yield


@lru_cache(maxsize=1)
def _controllers(modules: int) -> tuple[ThreadpoolController, ThreadpoolController]:
    """Searching for libraries takes longer than a small fit, so it is redone only after imports."""
    found = ThreadpoolController()
    return found.select(user_api="blas"), found.select(user_api="openmp")
