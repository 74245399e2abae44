"""Redo results that Snakemake's records do not describe.

Snakemake sees a changed config only through its records in `.snakemake/`. They mislead once they
are deleted, or a results folder is restored from a copy. So a run leaves one random token in each
folder that it works in, and beside the records. A folder's first job reads a file that is written
anew whenever the two differ, and everything after it is then redone.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from synthtrial.base.files import write_text
from synthtrial.workflow.keys import digest
from synthtrial.workflow.locks import STATE

_TOKEN = ".run"


def records_of(pattern: str, workflow: Any) -> Callable[[Any], str]:
    """The input function for the first job of the folder `pattern`."""
    as_module = workflow.modifier.path_modifier  # an importing workflow may add a prefix

    def records(wildcards: Any) -> str:
        folder = pattern.format(**wildcards)
        trigger, token = as_module.modify(str(_beside_records(folder)), "input"), _token(folder)
        if not Path(trigger).exists() or _token(_beside_records(folder).parent) != token:
            write_text(trigger, uuid4().hex)
            write_text(_beside_records(folder).with_name(_TOKEN), token)
        return trigger

    return records


def renew_tokens(folders: Iterable[str]) -> None:
    token = uuid4().hex
    for folder in folders:
        write_text(Path(folder, _TOKEN), token)
        write_text(_beside_records(folder).with_name(_TOKEN), token)


def _beside_records(folder: str) -> Path:
    return STATE / "records" / digest(folder)[:16] / "trusted"


def _token(folder: str | Path) -> str:
    path = Path(folder, _TOKEN)
    return path.read_text() if path.exists() else ""
