"""`results/history.csv`: every study that finished here, so that repeated tries are seen."""

import csv
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from synthtrial.base.files import read_json
from synthtrial.base.wording import counted
from synthtrial.config.design import Design
from synthtrial.workflow import paths
from synthtrial.workflow.store import Store
from synthtrial.workflow.tidying import set_aside

_COLUMNS = ["finished", "seed", "settings", "datasets"]
_SHORT = 12
Row = Mapping[str, str]


def enter_study(store: Store) -> Iterator[str]:
    """Add the study that has just finished, and yield what the user should be told."""
    file = store.at(paths.HISTORY)
    earlier = _read(file)
    if earlier is None and os.path.lexists(file):
        yield set_aside(store, paths.HISTORY)
    row = _row(read_json(store.at(paths.ADJUST["provenance"])))
    if not earlier or any(earlier[-1][column] != row[column] for column in _COLUMNS[1:]):
        with file.open("a", newline="", encoding="utf-8") as stream:
            writer = csv.DictWriter(stream, _COLUMNS)
            if earlier is None:
                writer.writeheader()
            writer.writerow(row)
    if others := _other_tries(row, earlier or []):
        yield (
            f"These rows were studied {counted(others, 'time')} before, with other seeds or "
            f"settings: see {file}."
        )


def _row(provenance: Mapping[str, Any]) -> Row:
    config = provenance["config"]
    settings = {key: config[key] for key in Design.model_fields if key != "seed"}
    for kind, hashes in provenance["code_hashes"].items():
        settings[kind] = {name: content[:_SHORT] for name, content in hashes.items()}
    datasets = {
        name: {
            "source": (provenance["file_hashes"][name] or "")[:_SHORT] or keys["source"],
            "rows": provenance["data_hashes"][name][:_SHORT],
            "positive": keys["positive"],
        }
        for name, keys in config["datasets"].items()
    }
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seed": str(config["seed"]),
        "settings": json.dumps(settings, sort_keys=True),
        "datasets": json.dumps(datasets, sort_keys=True),
    }


def _other_tries(row: Row, earlier: list[Row]) -> int:
    """The most ways in which any of its datasets was studied before, other than this way."""
    now = list(_tries(row))
    ways: dict[str, set[tuple[str, ...]]] = {}
    for marks, way in (found for other in earlier for found in _tries(other)):
        for mark in marks:
            ways.setdefault(mark, set()).add(way)
    own = {way for _, way in now}
    return max(len({w for m in marks for w in ways.get(m, ())} - own) for marks, _ in now)


def _tries(row: Row) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    """For each dataset, what its rows are known by, and how it was studied. A name is a seed."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # a row edited by hand
        for name, keys in json.loads(row["datasets"]).items():
            way = (row["seed"], row["settings"], name, keys["rows"], str(keys["positive"]))
            yield [keys["source"], keys["rows"]], way


def _read(file: Path) -> list[Row] | None:
    csv.field_size_limit(1 << 30)
    with (
        suppress(OSError, ValueError, csv.Error),
        file.open(newline="", encoding="utf-8-sig") as stream,
    ):
        if (reader := csv.DictReader(stream)).fieldnames == _COLUMNS:
            return list(reader)
    return None
