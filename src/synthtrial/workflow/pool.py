"""Warm worker processes, one for each CPU that really exists. A death fails only its own job."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.reduction import send_handle
from queue import LifoQueue

from synthtrial.workflow.orders import Order, Outcome, hindered

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Keep freed arrays in glibc's heap: faulting their pages in again costs more than the sums on them.
_REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 28)}
_STOPPED = "the run was stopped."


class _Server:
    """The process in `forking.py`."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-uP", "-m", "synthtrial.workflow.forking", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=_REUSE_MEMORY | os.environ | _ONE_THREAD | environment,
            )


class _Worker:
    """It dies, with all that it started, when its leash is closed or this process ends."""

    def __init__(self, server: _Server, modules: Sequence[str]) -> None:
        (self.connection, theirs), (held, self.leash) = Pipe(), Pipe(duplex=False)
        self.modules: set[str] | None = None  # that it has from the server, once it has said so
        with theirs, held, suppress(ConnectionError):  # the first order then finds it dead
            server.connection.send((modules, True))
            for end in (theirs, held):
                send_handle(server.connection, end.fileno(), server.process.pid)

    def suits(self, order: Order) -> bool:
        """An idle worker has nothing to say, unless it has died."""
        return not self.connection.poll() and (self.modules or set()) >= set(order.modules)


class Pool:
    def __init__(self, size: int, environment: dict[str, str]) -> None:
        self._environment, self._lock = environment, threading.RLock()
        self._server: _Server | None = None
        self._workers: set[_Worker] = set()
        self._expected: set[str] = set()
        self._stopped = False
        # Last in, first out: a process is started only when all the warm ones are busy.
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def expect(self, modules: Sequence[str]) -> None:
        """Have these imported in the background, for jobs to come."""
        if new := [name for name in modules if name not in self._expected]:
            self._expected.update(new)
            with self._lock, suppress(ConnectionError):
                self._serving().connection.send((new, False))

    def run(self, order: Order, timeout: float | None) -> Outcome:
        worker = self._idle.get()
        try:
            if worker and not worker.suits(order):
                self._retire(worker)
                worker = None
            with self._lock:
                if self._stopped:
                    return hindered(_STOPPED)
                worker = worker or _Worker(self._serving(), order.modules)
                self._workers.add(worker)
            outcome = self._ask(worker, order, timeout)
            if outcome.spent:
                self._retire(worker)
                worker = None
            return hindered(_STOPPED) if self._stopped and outcome.failure else outcome
        finally:
            self._idle.put(worker)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for worker in list(self._workers):
                self._retire(worker)
            if self._server:
                self._server.process.kill()

    def _serving(self) -> _Server:
        if self._server is None or self._server.process.poll() is not None:
            self._server = _Server(self._environment)
        return self._server

    def _ask(self, worker: _Worker, order: Order, timeout: float | None) -> Outcome:
        with suppress(EOFError, ConnectionError):
            if worker.modules is None:
                worker.modules = worker.connection.recv()
            worker.connection.send(order)
            if worker.connection.poll(timeout):
                return worker.connection.recv()
            return Outcome("it outlasted its `timeout`.", spent=True)
        return Outcome("its process was killed, perhaps for want of memory.", spent=True)

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            self._workers.discard(worker)
            worker.leash.close()
