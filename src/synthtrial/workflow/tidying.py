"""Make the documented folders hold the current study, and touch only what synthtrial wrote."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from synthtrial.workflow import paths
from synthtrial.workflow.hashes import fingerprint
from synthtrial.workflow.store import ADOPTED, Record, Store

_MARK = paths.ADJUST["provenance"]  # the file that says which study a folder holds


def set_aside(store: Store, path: str) -> str:
    """Move a file to where no run touches it again, and say so."""
    first = store.at(path.replace(paths.RESULTS, paths.SET_ASIDE, 1))
    names = chain([first], (first.with_stem(f"{first.stem}-{number}") for number in count(2)))
    free = next(name for name in names if not os.path.lexists(name))
    free.parent.mkdir(parents=True, exist_ok=True)
    store.at(path).rename(free)
    return f"{store.at(path)} is not synthtrial's to replace. It is now {free}."


def in_previous(path: str) -> str:
    return path.replace(paths.RESULTS, paths.PREVIOUS, 1)


class Tidying:
    def __init__(
        self, store: Store, records: Iterable[Record], tell: Callable[[str], None]
    ) -> None:
        self._store, self._tell = store, tell
        self._ours: dict[str, dict[str, Record]] = defaultdict(dict)  # by path and fingerprint
        for record in records:
            for path, content in record.files.items():
                if content not in self._ours[path] or record.key != ADOPTED:
                    self._ours[path][content] = record

    def clear(self, planned: Mapping[str, str | None], within: Callable[[str], bool]) -> None:
        """Leave at a planned path the version given or nothing, and nothing of ours elsewhere."""
        outdated = {}
        for path in sorted(filter(within, {*planned, *self._ours})):
            if not os.path.lexists(place := self._store.at(path)):
                continue
            content = fingerprint(place)
            if content not in self._ours.get(path, ()):
                if path in planned:
                    self._tell(set_aside(self._store, path))
            elif content and content != planned.get(path):
                outdated[path] = content
        if _MARK in outdated:
            self._replace_previous(list(filter(paths.is_study_wide, outdated)))
        # The mark goes first, so that a run that is cut short here leaves `previous/` whole.
        for path in sorted(outdated, key=_MARK.__ne__):
            self._store.keep(self._store.at(path), path, outdated[path])
            self._remove_empty_folders(path)
        logs = {
            record.log
            for path in filter(within, self._ours.keys() - planned.keys())
            for record in self._ours[path].values()
            if record.log and planned.keys().isdisjoint(record.files)
        }
        for log in logs:
            with suppress(FileNotFoundError):
                self._store.at(log).unlink()
                self._remove_empty_folders(log)

    def _replace_previous(self, outdated: list[str]) -> None:
        store = self._store
        for path in filter(paths.is_study_wide, self._ours):
            older = store.at(in_previous(path))
            if record := self._ours[path].get(fingerprint(older) or ""):
                # Nothing says whether an adopted file was edited, and nothing can make it again.
                if record.key == ADOPTED:
                    set_aside(store, in_previous(path))
                else:
                    older.unlink()
        for path in outdated:
            if not os.path.lexists(target := store.at(in_previous(path))):
                target.parent.mkdir(parents=True, exist_ok=True)
                Path(shutil.copy2(store.at(path), store.scratch())).replace(target)
        self._tell(f"Outdated study-wide results moved to {store.at(paths.PREVIOUS)}/.")

    def _remove_empty_folders(self, path: str) -> None:
        with suppress(OSError):  # at the first that holds anything
            for folder in Path(path).parents[:-2]:
                self._store.at(str(folder)).rmdir()
