"""One BLAS thread: sums then come out the same whatever the number of cores."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[Any]:
    import scipy.linalg  # noqa: F401 (the compiled solvers use its BLAS, which must be loaded first)

    return _controller(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Searching for libraries takes longer than a small fit, so it is redone only after imports."""
    return ThreadpoolController()
