"""A process that imports the libraries once, and forks the workers, which then have them too."""

import gc
import os
import signal
import sys
import threading
import warnings
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle
from typing import NoReturn

from synthtrial.workflow.orders import crashed
from synthtrial.workflow.worker import serve


def fork_workers(pool: Connection) -> None:
    """Each message names modules, and says whether a worker is to have them now."""
    # Imports make many objects and no garbage; collecting as often as usual slows them by a fifth.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    imported: set[str] = set()
    expected: list[str] = []
    while True:
        if expected and not pool.poll():
            _import(expected.pop(0), imported)
            continue
        modules, now = pool.recv()
        if not now:
            expected += modules
            continue
        ends = [recv_handle(pool) for _ in range(2)]
        for name in modules:
            _import(name, imported)
        gc.freeze()  # or a collection in the worker would copy every page that it shares
        with warnings.catch_warnings(action="ignore"):  # no library's thread is at work here
            if not os.fork():
                pool.close()
                _keep(Connection(ends[0]), ends[1], imported)
        for end in ends:
            os.close(end)


def _import(name: str, imported: set[str]) -> None:
    """macOS's own libraries do not survive a fork, so there each worker imports for itself."""
    if name not in imported and sys.platform == "linux":
        with suppress(Exception):  # the job meets the same error, and reports it
            getattr(import_module(name), "warm_up", lambda: None)()
    imported.add(name)


def _keep(connection: Connection, leash: int, imported: set[str]) -> NoReturn:
    """Lead a worker's group, which holds any outside command too, and say how the worker ended."""
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if not (worker := os.fork()):
            os.set_inheritable(connection.fileno(), False)
            os.close(leash)
            connection.send(imported)
            serve(connection)
        threading.Thread(target=_end_with, args=(leash,)).start()
        outcome = crashed(os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
        outcome.spent = True
        connection.send(outcome)
    finally:
        _end()


def _end_with(leash: int) -> NoReturn:
    os.read(leash, 1)  # returns when the pool's end closes, however its process ended
    _end()


def _end() -> NoReturn:
    os.killpg(0, signal.SIGKILL)
    raise SystemExit


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        fork_workers(Connection(int(sys.argv[1])))
