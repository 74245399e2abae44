"""Atomic writes, and the refusal of damaged files."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError

FORMAT_VERSION = 2


class DamagedFileError(UserError):
    def __init__(self, path: str | Path, cause: BaseException) -> None:
        super().__init__(f"{path} is damaged ({cause}).")
        self.path = Path(path)


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once the block has succeeded."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next attempt overwrites what a killed one left.
    partial = final.with_name(f".partial-{final.name}")
    try:
        yield partial
        partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Name `path` as damaged if the block, which does nothing but read it, fails."""
    try:
        yield
    except (UserError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise DamagedFileError(path, error) from error


@contextmanager
def writing(folder: str | Path) -> Iterator[None]:
    """Turn the system's refusal to change `folder` into a short message."""
    try:
        yield
    except OSError as error:
        raise UserError(
            f"cannot write in {folder}: {error.strerror}. Mend that, or choose another folder "
            "with --directory."
        ) from error


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: str | Path, content: Mapping[str, Any]) -> None:
    stamped = {"format_version": FORMAT_VERSION, **content}
    write_text(path, json.dumps(stamped, indent=1, ensure_ascii=False) + "\n")


def read_json(path: str | Path) -> dict[str, Any]:
    with reading(path):
        return json.loads(Path(path).read_bytes())
