"""What a user's code was seen to read in a job, and whether it is all still the same."""

import os
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path

from synthtrial.workflow.hashes import digest, file_hash, hash_of_ends, signature
from synthtrial.workflow.keys import version

_SYSTEM = (
    *("/proc/", "/sys/", "/dev/", "/run/user/", "/etc/", "/lib/", "/bin/", "/System/"),
    *("/usr/bin/", "/usr/lib/", "/usr/lib64/", "/usr/share/", "/var/db/"),
    *(f"{sysconfig.get_path(name)}/" for name in ("stdlib", "scripts")),
)
_LARGE_LIBRARY = 1 << 24


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_system(path: str) -> bool:
    return path.startswith(_SYSTEM) and not is_installed(path)


def content(path: str) -> str | None:
    """A hash of a file, or, for a path that ends in a slash, of the names in a folder."""
    if path.endswith("/"):
        there = os.listdir(path) if os.access(path, os.R_OK) else []  # noqa: PTH208
        names = sorted(name for name in there if not name.startswith((".", "__pycache__")))
        return digest(names) if names else None
    large = is_installed(path) and (seen := signature(path)) and seen[2] > _LARGE_LIBRARY
    return hash_of_ends(path) if large else file_hash(path)


@dataclass
class Reads:
    files: dict[str, str | None] = field(default_factory=dict)  # None for one that was not there
    packages: dict[str, str | None] = field(default_factory=dict)  # their versions
    folders: list[str] = field(default_factory=list)  # that its paths may have started from

    def changed(self, folders: list[str]) -> str | None:
        """Name something that is not as it was. `folders` are where those folders are now.

        Once a project is renamed or copied, nothing tells whether the code would read a file in
        its old place or in its new one. So every one of them that exists must be unchanged.
        """
        moves = [(old, new) for old, new in zip(self.folders, folders, strict=False) if old != new]
        for path, then in self.files.items():
            slash = "/" * path.endswith("/")
            moved = (os.path.normpath(Path(new, os.path.relpath(path, old))) for old, new in moves)
            now = {content(place) for place in (path, *(place + slash for place in moved))}
            if now - {None} != {then} - {None}:
                return path
        return next((name for name, then in self.packages.items() if version(name) != then), None)
