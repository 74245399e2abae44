"""Note the modules that a user's code imports and the files that it opens, by audit hooks."""

import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from functools import cache
from importlib.metadata import packages_distributions, requires
from pathlib import Path
from typing import Any

from synthtrial.workflow.hashes import signature
from synthtrial.workflow.keys import DRAWING, NUMERICAL, PACKAGE, version
from synthtrial.workflow.reads import Reads, content, is_installed, is_system

_WRITES = os.O_WRONLY | os.O_RDWR
_IN_THE_KEY = (*(f"-packages/{name}" + end for name in NUMERICAL for end in "/."), ".dist-info/")
_EVENTS = {
    *("open", "os.listdir", "os.scandir", "os.rename"),
    *("tempfile.mkdtemp", "subprocess.Popen", "os.system"),
}


@cache
def distributions() -> dict[str, list[str]]:
    """The packages behind each top-level module, but for synthtrial's own and what they need.

    A worker may or may not have imported those before a job, and provenance must not vary with it.
    """
    own = (*NUMERICAL.values(), *DRAWING)
    needs = (need for name in own for need in requires(name) or ())
    usual = {_plain(need) for need in (*own, *needs) if "extra ==" not in need}
    return {
        module: [name for name in names if _plain(name) not in usual]
        for module, names in packages_distributions().items()
    }


def _plain(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


class Watch:
    """A hook cannot be removed, so this needs a process that ends with its job."""

    def __init__(self, ignored: Iterable[str]) -> None:
        self.written: set[str] = set()
        self._ignored = (f"{PACKAGE}/", *ignored)
        self._opened: dict[str, tuple[str | None, tuple[int, ...] | None]] = {}
        self._commands: set[str] = set()
        self._modules, self._started = set(sys.modules), time.time_ns()
        self._folder, self._quiet = Path.cwd(), threading.local()
        sys.addaudithook(self._hook)

    def finish(self) -> tuple[Reads, str | None]:
        """What was read, and a file of those that changed meanwhile, if there is one."""
        self._quiet.on = True
        files, changed = {}, None
        for path, (then, seen) in self._opened.items():
            if self._counts(path, was_there=then is not None):
                files[path] = then
                changed = changed if signature(path) == seen else path
        new = {name: sys.modules[name] for name in set(sys.modules) - self._modules}
        # Installed and compiled modules are loaded without their own file being opened.
        loaded = (getattr(module, "__dict__", {}).get("__file__") for module in new.values())
        for path in (file for file in loaded if isinstance(file, str)):
            if path not in files and self._counts(path, was_there=True):
                files[path], seen = content(path), signature(path)
                changed = path if seen and self._started < seen[3] <= time.time_ns() else changed
        libraries = {name for top in new for name in distributions().get(top, ())}
        return Reads(files, {name: version(name) for name in sorted(libraries)}), changed

    def _hook(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _EVENTS or getattr(self._quiet, "on", False):
            return
        if event in ("subprocess.Popen", "os.system"):
            self._commands.add(str(args[:2]))
            return
        given = args[event == "os.rename"]
        if isinstance(given, int):
            return
        self._quiet.on = True
        try:
            self._note(event, os.path.abspath(os.fsdecode(given or ".")), args)  # noqa: PTH100
        finally:
            self._quiet.on = False

    def _note(self, event: str, path: str, args: tuple[Any, ...]) -> None:
        if event == "tempfile.mkdtemp":
            self._ignored += (f"{path}/",)
        elif event == "os.rename" or (event == "open" and args[2] & _WRITES):
            if "/__pycache__/" not in path:
                self.written.add(path)
        elif event != "open":
            # Python's own searches list folders too, and the working folder changes by itself.
            searching = path in sys.path or "importlib" in sys._getframe(2).f_code.co_filename
            if not searching and not self._folder.is_relative_to(path):
                self._read(f"{path}/")
        elif "/__pycache__/" not in path:
            self._read(path)
        elif path.endswith(".pyc") and not is_installed(path) and self._watched(path):
            # Bytecode is trusted by its source's size and second, which a quick edit can keep.
            raise FileNotFoundError(path)

    def _read(self, path: str) -> None:
        if path not in self._opened and path not in self.written and self._watched(path):
            seen = signature(path)
            self._opened[path] = content(path), seen

    def _watched(self, path: str) -> bool:
        known = is_system(path) or any(part in path for part in _IN_THE_KEY)
        return not known and not path.startswith(self._ignored)

    def _counts(self, path: str, was_there: bool) -> bool:
        """Files that it wrote, itself or through a program, and temporary files do not."""
        if path in self.written or not self._watched(path):
            return False
        if path.endswith("/"):
            return not any(file.startswith(path) for file in self.written)
        if (seen := signature(path)) is None:
            return not (was_there and path.startswith(tempfile.gettempdir()))
        handed_on = any(Path(path).name in command for command in self._commands)
        return not (handed_on and seen[3] > self._started)
