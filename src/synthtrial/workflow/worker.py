"""A warm process that runs one script after another, so that libraries are imported once."""

import errno
import os
import sys
import traceback
import warnings
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from synthtrial.base.errors import NoRoomError, UserError
from synthtrial.base.files import DamagedFileError
from synthtrial.workflow.keys import NUMERICAL, PACKAGE, version, written_at
from synthtrial.workflow.orders import Order, Outcome, changed, crashed, hindered
from synthtrial.workflow.watching import Watch, distributions

_checked: set[str] = set()
_wanted: list[str] = []  # libraries' modules that the last job of a user's code had to import


def serve(connection: Connection) -> NoReturn:
    while True:
        order = connection.recv()
        if not order.module:
            outcome = _run(order)
        elif sys.platform == "linux":
            outcome = _run_in_a_copy(order)
        else:  # macOS's own libraries do not survive a fork
            outcome = _run(order)
            outcome.spent = True
        connection.send(outcome)


def _run_in_a_copy(order: Order) -> Outcome:
    """Users' code runs in a fork, so that nothing it does to its process reaches another job."""
    with suppress(Exception):  # the job meets the same error, and reports it
        _script(*order.script), distributions()
        for name in filter(_is_library, (order.module or "", *_wanted)):
            import_module(name)
    before, (ours, theirs) = set(sys.modules), Pipe(duplex=False)
    with warnings.catch_warnings(action="ignore"):  # no library's thread is at work here
        child = os.fork()
    if not child:
        try:
            theirs.send((_run(order), [name for name in list(sys.modules) if name not in before]))
        finally:
            os._exit(0)
    theirs.close()
    with ours, suppress(EOFError):
        # A process that the job left behind may hold the pipe open after a crash.
        while not ours.poll(1):
            if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) and not ours.poll():
                raise EOFError
        outcome, _wanted[:] = ours.recv()
        os.waitpid(child, 0)
        return outcome
    return crashed(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in (*NUMERICAL, "synthtrial") and not module.endswith(".py")


@cache
def _script(path: str, source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": Path(path).stem}
    exec(compile(source, path, "exec"), names)
    return names


def _run(order: Order) -> Outcome:
    outcome = _attempt(order)
    if edited := _edited(order):
        return hindered(changed(edited), spent=True)
    return outcome


def _attempt(order: Order) -> Outcome:
    try:
        with Path(order.log).open("w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        main = _script(*order.script)["main"]
        watch = Watch(order.unwatched) if order.module else None
        main(order.job)
    except DamagedFileError as error:
        return hindered(str(error), damaged=str(error.path))
    except NoRoomError as error:
        return hindered(str(error))
    except UserError as error:
        if error.__cause__:
            _log_traceback()
        return Outcome(str(error))
    except MemoryError:
        return Outcome("it ran out of memory. Lower `per_class` or --cores.")
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return hindered("the disk is full. Free some space, as with `synthtrial space`.")
        _log_traceback()
        return Outcome(f"{type(error).__name__}: {error} (details in {order.log})")
    if watch is None:
        return Outcome()
    reads, edited = watch.finish()
    written = sorted(watch.written)
    return Outcome(edited and changed(edited), bool(edited), reads=reads, written=written)


def _edited(order: Order) -> str | None:
    """Name a module or a library that this process has loaded, and that is not the planned one."""
    for name in [name for name in list(sys.modules) if name.startswith("synthtrial.")]:
        if name not in _checked and (file := getattr(sys.modules[name], "__file__", None)):
            planned = order.package.get(file.removeprefix(f"{PACKAGE}/"))
            if not Path(file).exists() or written_at(file) != planned:
                return file
            _checked.add(name)
    return next((name for name, then in order.versions.items() if version(name) != then), None)


def _log_traceback() -> None:
    os.write(2, traceback.format_exc().encode(errors="replace"))
