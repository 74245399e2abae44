"""What a script is handed: its files, its own part of the config, and its provenance."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")


@dataclass(frozen=True)
class Job(Generic[Task]):
    input: dict[str, Any]  # by name: a path, or a list of paths
    output: dict[str, str]  # where to write; the files are moved into place afterwards
    config: Task
    provenance: dict[str, Any]
