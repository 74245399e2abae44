"""Import what a `use` key names: `package.module:Name` or `file.py:Name`."""

import sys
from importlib import import_module, invalidate_caches
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from synthtrial.base.errors import UserError, suggest
from synthtrial.plugins.user_code import alone, explained


def import_target(target: str) -> Any:
    place, _, name = target.rpartition(":")
    if place.endswith(".py") and not Path(place).is_file():
        raise UserError(f"there is no file {place}. Check `use`.")
    with alone(), explained(f"importing {place}"):
        module = _from_file(Path(place).resolve()) if place.endswith(".py") else _installed(place)
    try:
        return attrgetter(name)(module)
    except AttributeError:
        hint = suggest(name, dir(module)) or " Check `use`."
        raise UserError(f'{place} has no "{name}".{hint}') from None


def _installed(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise UserError(
            f'there is no module "{error.name}". Install it, or name a file, as in `mine.py:Name`.'
        ) from None


class _Folder:
    """The folder of users' files, and the modules imported from it.

    One folder at a time is on the import path. Two folders may each hold a `model.py`, and one
    process runs both.
    """

    current: "_Folder | None" = None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[tuple[Path, bytes], ModuleType] = {}
        self._modules: dict[str, ModuleType] = {}
        self._before: set[str] = set()

    def enter(self) -> None:
        if _Folder.current is self:
            return
        if _Folder.current:
            _Folder.current._leave()
        self._before = set(sys.modules)
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self.path))
        _Folder.current = self

    def _leave(self) -> None:
        if str(self.path) in sys.path:
            sys.path.remove(str(self.path))
        own = [name for name in set(sys.modules) - self._before if self._holds(name)]
        self._modules = {name: sys.modules.pop(name) for name in own}

    def _holds(self, name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        places = [*getattr(top, "__path__", ()), getattr(top, "__file__", None) or ""]
        return any(Path(place).parent == self.path for place in places)


_FOLDERS: dict[Path, _Folder] = {}


def _from_file(path: Path) -> ModuleType:
    """Run the file once for each content that it has had, so that an edit is never missed."""
    folder = _FOLDERS.setdefault(path.parent, _Folder(path.parent))
    folder.enter()
    source = path.read_bytes()
    if (path, source) not in folder.files:
        # Its own name lets other processes unpickle its classes, but must not hide a library.
        name = path.stem
        while name in sys.modules or name in sys.stdlib_module_names:
            name += "_"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        invalidate_caches()
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        folder.files[path, source] = module
    return folder.files[path, source]
