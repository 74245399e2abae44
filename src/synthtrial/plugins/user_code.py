"""Run code that is not ours: seeded, within a time limit, and with its errors made short."""

import os
import random
import signal
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from textwrap import shorten
from typing import NoReturn

import numpy as np

from synthtrial.base.errors import UserError

MESSAGE_WIDTH = 400
_TURN = threading.RLock()


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Turn an error in the block into a UserError that carries its message."""
    try:
        yield
    except (UserError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        said = shorten(str(error), MESSAGE_WIDTH, placeholder=" ...")
        raise UserError(f"{doing} raised {type(error).__name__}: {said}".rstrip(": ")) from error


@contextmanager
def alone() -> Iterator[None]:
    """Lend the process's shared state to one thread, and come back to the working folder after."""
    with _TURN, chdir(os.curdir):
        yield


@contextmanager
def globally_seeded(seed: int) -> Iterator[None]:
    """Seed `random` and `numpy.random` for the block, and give the caller's states back after."""
    with alone():
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed([seed, 1])  # noqa: NPY002 (a stream other than that of random_state=seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


class _Alarm(BaseException):
    """Not an Exception, which the code being timed might catch."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Interrupt the block after `seconds`. Only the main thread can be interrupted."""
    if seconds is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGALRM, _ring)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Alarm:
        raise timed_out(seconds) from None
    finally:
        signal.signal(signal.SIGALRM, previous)


def timed_out(seconds: float) -> UserError:
    return UserError(f"it outlasted its `timeout` of {seconds:g} s in one trial.")


def _ring(*_: object) -> NoReturn:
    raise _Alarm
