"""Warm worker processes, one for each CPU that really exists. A death fails only its own job."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing import Pipe
from queue import LifoQueue

from synthtrial.workflow.orders import Order, Outcome, crashed, hindered

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Keep freed arrays in glibc's heap: faulting their pages in again costs more than the sums on them.
_REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 28)}


class _Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-uP", "-m", "synthtrial.workflow.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=_REUSE_MEMORY | os.environ | _ONE_THREAD | environment,
            )

    def kill(self) -> int:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.wait()


class Pool:
    def __init__(self, size: int, environment: dict[str, str]) -> None:
        self._environment = environment
        self._workers: set[_Worker] = set()
        self._stopped = False
        # Last in, first out: a process is started only when all the warm ones are busy.
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def run(self, order: Order, timeout: float | None) -> Outcome:
        worker = self._idle.get()
        try:
            if self._stopped:
                return hindered("the run was stopped.")
            if worker is None or worker.process.poll() is not None:
                worker = _Worker(self._environment)
                self._workers.add(worker)
                if self._stopped:  # while it was starting
                    self._retire(worker)
            return self._ask(worker, order, timeout)
        finally:
            self._idle.put(worker)

    def _ask(self, worker: _Worker, order: Order, timeout: float | None) -> Outcome:
        with suppress(EOFError, ConnectionError):
            worker.connection.send(order)
            if worker.connection.poll(timeout):
                outcome = worker.connection.recv()
                if outcome.spent:
                    self._retire(worker)
                return outcome
            self._retire(worker)
            return Outcome("it outlasted its `timeout`.")
        # The connection closes a moment before the exit status is there to be read.
        with suppress(subprocess.TimeoutExpired):
            worker.process.wait(1)
        status = self._retire(worker)
        return hindered("the run was stopped.") if self._stopped else crashed(status)

    def _retire(self, worker: _Worker) -> int:
        self._workers.discard(worker)
        return worker.kill()

    def stop(self) -> None:
        self._stopped = True
        for worker in list(self._workers):
            self._retire(worker)
