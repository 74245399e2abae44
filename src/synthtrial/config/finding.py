"""Find the files that a config names. A relative path starts here, or beside the config."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from synthtrial.base.errors import UserError
from synthtrial.config.components import Component
from synthtrial.config.dataset_keys import DatasetConfig

Entry = TypeVar("Entry", bound=Component)


def local_files(keys: DatasetConfig) -> dict[str, str]:
    """The paths on this machine that a dataset is read from, by their keys."""
    given = {key: getattr(keys, key, None) for key in ("source", "holdout_source")}
    return {
        key: source
        for key, source in given.items()
        if source and keys.model_copy(update={"source": source}).is_file
    }


@dataclass(frozen=True)
class Finder:
    folders: Sequence[Path]
    # Otherwise paths are relative where they can be, so that results stay valid if a project moves.
    absolute: bool

    def dataset(self, keys: DatasetConfig) -> DatasetConfig:
        found = {key: self._find(path) or path for key, path in local_files(keys).items()}
        return keys.model_copy(update=found)

    def component(self, entry: Entry) -> Entry:
        if entry.depends:
            depends = tuple(self._depended(entry, name) for name in entry.depends)
            entry = entry.model_copy(update={"depends": depends})
        if command := getattr(entry, "command", None):
            return entry.model_copy(update={"command": tuple(map(self._word, command))})
        module, _, attribute = entry.target.rpartition(":")
        if module and (found := self._find(f"{module.removesuffix('.py')}.py")):
            return entry.model_copy(update={"use": f"{found}:{attribute}"})
        if module.endswith(".py"):
            raise UserError(
                f'"{entry.name}": no file {module} beside the config or in this folder.'
            )
        return entry

    def _depended(self, entry: Component, name: str) -> str:
        if found := self._find(name, os.path.exists):
            return found
        raise UserError(
            f'"{entry.name}": `depends` names {name}, which is neither beside the config nor in '
            "this folder."
        )

    def _word(self, word: str) -> str:
        found = self._find(word)
        # A program in this folder must keep its "./".
        return word if not found or Path(found) == Path(word) else found

    def _find(self, name: str, exists: Callable[[Path], bool] = os.path.isfile) -> str | None:
        given = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
        places = [(folder / given).absolute() for folder in (*self.folders, Path())]
        # Unlike Path's, this test is false for a word too long to be a path.
        found = {path.resolve(): path for path in places if exists(path)}
        if len(found) > 1:
            first, second = list(found)[:2]
            raise UserError(f'"{name}" could be {first} or {second}. Give its full path.')
        for path in found.values():
            near = not self.absolute and path.is_relative_to(Path.cwd())
            return str(path.relative_to(Path.cwd()) if near else path)
        return None
