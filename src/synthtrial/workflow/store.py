"""Finished work, found by what it was made from, whatever became of its file in `results/`.

`.store/records/KEY/` holds a record of each job that finished, and `.store/files/` a hard link to
each file that it wrote. Neither is ever edited, so any number of processes can add to them.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from synthtrial.workflow import paths
from synthtrial.workflow.hashes import digest, fingerprint
from synthtrial.workflow.reads import Reads

if TYPE_CHECKING:
    from synthtrial.workflow.steps import Step

ADOPTED = "adopted"  # in place of the key of files from before there was a store


@dataclass
class Record:
    key: str
    files: dict[str, str]  # their fingerprints, by path
    inputs: str = ""  # a hash of what its input files held
    reads: str | None = None  # the name of the list of what its user's code read
    folders: list[str] = field(default_factory=list)  # as `folders_of` gave them
    packages: dict[str, str | None] = field(default_factory=dict)  # those upstream too
    written: dict[str, list[str]] = field(default_factory=dict)  # by its user's code, by name
    stage: str = ""
    wildcards: dict[str, str] = field(default_factory=dict)
    layout: tuple[str, int] | None = None
    log: str | None = None
    failure: str | None = None  # the cause, if its files hold that in place of a result
    time: float = field(default_factory=time.time)

    @property
    def name(self) -> str:
        return f"{self.key}/{digest(self.files, self.inputs, self.reads)[:16]}"


def folders_of(step: "Step") -> list[str]:
    """Where the paths in a step's own code may start."""
    own = [step.own.folder] if step.own and step.own.folder else []
    return [str(Path.cwd()), *own]


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = self.at(paths.STORE)

    def at(self, path: str) -> Path:
        """Where a path under `results/` really is. An importing workflow may add a prefix."""
        return self.root / path.removeprefix(f"{paths.RESULTS}/")

    def name_of(self, file: str | Path) -> str:
        return f"{paths.RESULTS}/{os.path.relpath(file, self.root)}"

    def records(self, key: str | None = None) -> list[Record]:
        """Those of one key, or all. The newest comes first."""
        top = self.folder / "records"
        found = []
        for folder in [key] if key else _names(top):
            for name in _names(f"{top}/{folder}"):
                with suppress(OSError, ValueError, TypeError):  # as good as never written
                    found.append(Record(**_read(f"{top}/{folder}/{name}")))
        return sorted(found, key=lambda record: -record.time)

    def matching(self, step: "Step", inputs: Iterable[str]) -> Iterator[Record]:
        """The records with this step's key that were made from these input files."""
        made_from = digest(*inputs)
        return (record for record in self.records(step.key) if record.inputs == made_from)

    def changed(self, record: Record, folders: list[str]) -> str | None:
        """Name something that the record's job read, and that is no longer the same."""
        if record.reads is None:
            return None
        try:
            return Reads(**_read(self.folder / "reads" / record.reads)).changed(folders)
        except (OSError, ValueError, TypeError):
            return str(self.folder / "reads")

    def add(self, record: Record, reads: Reads | None = None) -> None:
        if reads and (reads.files or reads.packages):
            record.reads, record.folders = digest(vars(reads))[:32], reads.folders
            self._write(self.folder / "reads" / record.reads, vars(reads))
        self._write(self.folder / "records" / record.name, vars(record))

    def scratch(self, name: str = "") -> Path:
        """A path of its own to write to, from which a file can be moved to any place."""
        (self.folder / "work").mkdir(parents=True, exist_ok=True)
        return self.folder / "work" / f"{uuid4().hex}-{name}"

    def kept(self, path: str, content: str) -> Path:
        return self.folder / "files" / (digest(path, content)[:32] + Path(path).suffix)

    def find(self, path: str, content: str) -> Path | None:
        """Where this version of a file is. An edit through one link changes both."""
        if fingerprint(self.at(path)) == content:
            return self.at(path)
        kept = self.kept(path, content)
        return kept if fingerprint(kept) == content else None

    def keep(self, file: Path, path: str, content: str) -> None:
        """Move `file` into the store, as this version of `path`."""
        (self.folder / "files").mkdir(parents=True, exist_ok=True)
        file.replace(self.kept(path, content))
        file.unlink(missing_ok=True)  # renaming does nothing if both are links to one file

    def bring(self, path: str, content: str, only_copy: bool = False) -> bool:
        """Put this version of a file in its place, which must be free. Say if it is there."""
        found, place = self.find(path, content), self.at(path)
        if found and found != place:
            place.parent.mkdir(parents=True, exist_ok=True)
            if only_copy or not _linked(found, place):
                found.replace(place)
        return found is not None

    def _write(self, file: Path, content: dict[str, Any]) -> None:
        partial = self.scratch()
        partial.write_text(json.dumps(content))
        file.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(file)


def _linked(file: Path, link: Path) -> bool:
    with suppress(OSError):  # a file system without hard links
        os.link(file, link)
        return True
    return False


def _names(folder: str | Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []


def _read(file: str | Path) -> Any:
    with open(file, "rb") as stream:  # noqa: PTH123
        return json.load(stream)
