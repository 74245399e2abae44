"""Hashes of values and of files."""

import hashlib
import json
import os
import stat
import time
from pathlib import Path
from typing import Any

_SETTLED = 2e9  # nanoseconds after which a further edit is sure to get another time stamp
_SMALL = 1 << 20
_END = 1 << 15
_known: dict[tuple[int, ...], str] = {}


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def signature(path: str | Path) -> tuple[int, ...] | None:
    """What any write to a file changes, even one that is undone. None if it is no regular file."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def file_hash(path: str | Path) -> str | None:
    """None for a file that cannot be read: the job that needs it says why."""
    if (seen := signature(path)) is None:
        return None
    if seen in _known:
        return _known[seen]
    settled = time.time_ns() - seen[-1] > _SETTLED
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            small = seen[2] <= _SMALL
            content = hashlib.sha256(file.read()) if small else hashlib.file_digest(file, "sha256")
    except OSError:
        return None
    if settled:
        _known[seen] = content.hexdigest()
    return content.hexdigest()


def fingerprint(path: str | Path) -> str | None:
    """Tell a stored file from every other, without reading all of a large one.

    A Parquet file ends in its key. An archive starts with its key, and ends in its checksums.
    """
    seen, kind = signature(path), Path(path).suffix
    if seen is None or seen[2] <= {".npz": 2 * _END, ".parquet": _SMALL}.get(kind, seen[2]):
        return file_hash(path)
    return hash_of_ends(path)


def hash_of_ends(path: str | Path) -> str | None:
    try:
        with Path(path).open("rb") as file:
            start, size = file.read(_END), file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _END))
            return hashlib.sha256(b"%d %b%b" % (size, start, file.read())).hexdigest()
    except OSError:
        return None
