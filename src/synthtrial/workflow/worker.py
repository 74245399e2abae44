"""A warm process that runs one script after another, so that libraries are imported once."""

import errno
import gc
import os
import runpy
import signal
import sys
import threading
import traceback
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from synthtrial.base.errors import UserError
from synthtrial.base.files import DamagedFileError
from synthtrial.workflow.job import Failure, Job


def serve(connection: Connection) -> NoReturn:
    threading.Thread(target=_die_with_parent, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # Imports make many objects and no garbage; collecting as often as usual slows them by a fifth.
    gc.set_threshold(100_000)
    while True:
        try:
            script, job, log = connection.recv()
        except EOFError:
            _die()
        connection.send(_run(script, job, log))


def _die_with_parent(pipe: int) -> NoReturn:
    os.read(pipe, 1)  # returns when the parent's end closes, however the parent ended
    _die()


def _die() -> NoReturn:
    os.killpg(0, signal.SIGKILL)  # this worker leads a group, which holds any outside command too
    raise SystemExit


@cache
def _script(path: str) -> dict[str, Any]:
    return runpy.run_path(path)


def _run(script: str, job: Job, log: str) -> Failure | None:
    try:
        with Path(log).open("w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        _script(script)["main"](job)
    except DamagedFileError as error:
        return Failure(str(error), str(error.path))
    except UserError as error:
        if error.__cause__:
            _log_traceback()
        return Failure(str(error))
    except MemoryError:
        return Failure("it ran out of memory. Lower `per_class` or --cores.")
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return Failure("the disk is full. Free some space and run again.")
        _log_traceback()
        return Failure(f"{type(error).__name__}: {error} (details in {log})")
    return None


def _log_traceback() -> None:
    os.write(2, traceback.format_exc().encode(errors="replace"))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
