"""A loaded dataset."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from synthtrial.datasets.dataset import Dataset
from synthtrial.results.archive import open_archive, write_archive

_ARRAYS = ("values", "labels", "groups", "fixed_holdout")


def data_hash(dataset: Dataset) -> str:
    """The SHA-256 of the rows as they were read, whatever format they came in."""
    digest = hashlib.sha256(json.dumps([dataset.columns, dataset.classes]).encode())
    digest.update(np.ascontiguousarray(dataset.values).data)
    for codes in (dataset.labels, dataset.groups, dataset.fixed_holdout):
        digest.update(b"" if codes is None else codes.astype("<i8").tobytes())
    return digest.hexdigest()


def write_dataset(path: str | Path, dataset: Dataset, provenance: Mapping[str, Any]) -> None:
    given = {field.name: getattr(dataset, field.name) for field in fields(dataset)}
    arrays = [(name, given.pop(name)) for name in _ARRAYS]
    present = [(name, array) for name, array in arrays if array is not None]
    write_archive(path, present, {**provenance, "dataset": given})


def read_dataset(path: str | Path) -> Dataset:
    """Consecutive jobs of one worker share the object, so its arrays must not be changed."""
    return _latest(path)[0]


def stamped(provenance: Mapping[str, Any], path: str | Path) -> dict[str, Any]:
    """`provenance`, with the data hash of the dataset stored at `path`."""
    return {**provenance, "data_hashes": _latest(path)[1]}


def _latest(path: str | Path) -> tuple[Dataset, dict[str, str]]:
    status = Path(path).stat()
    return _read(str(path), status.st_ino, status.st_ctime_ns)


@lru_cache(maxsize=2)
def _read(path: str, *version: int) -> tuple[Dataset, dict[str, str]]:
    with open_archive(path) as archive:
        about = json.loads(archive["about.json"])
        arrays = {name: archive[name] for name in _ARRAYS if name in archive}
    given = about["dataset"]
    given |= {name: tuple(given[name]) for name in ("columns", "classes", "notes")}
    given["categories"] = {int(at): tuple(names) for at, names in given["categories"].items()}
    return Dataset(**given, **arrays), about["data_hashes"]
