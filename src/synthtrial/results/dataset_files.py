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

# These are for the reader, and change no trial.
_REMARKS = ("left_out", "reading", "notes", "units_note", "giveaway")


def data_hash(dataset: Dataset) -> str:
    """The SHA-256 of the rows as they were read, whatever format they came in."""
    digest = hashlib.sha256(json.dumps([dataset.columns, dataset.classes]).encode())
    digest.update(np.ascontiguousarray(dataset.values).data)
    for codes in (dataset.labels, dataset.groups, dataset.fixed_holdout):
        digest.update(b"" if codes is None else codes.astype("<i8").tobytes())
    return digest.hexdigest()


def trial_hash(dataset: Dataset) -> str:
    """A hash of all that a trial can depend on. The same rows from another file have the same."""
    arrays, others = _parts(dataset)
    shapes = {name: (array.shape, str(array.dtype)) for name, array in arrays.items()}
    used = {name: value for name, value in others.items() if name not in _REMARKS}
    digest = hashlib.sha256(json.dumps([used, shapes]).encode())
    for array in arrays.values():
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def write_dataset(path: str | Path, dataset: Dataset, provenance: Mapping[str, Any]) -> None:
    arrays, others = _parts(dataset)
    write_archive(path, arrays.items(), {**provenance, "dataset": others})


def _parts(dataset: Dataset) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    given = {field.name: getattr(dataset, field.name) for field in fields(dataset)}
    arrays = {name: value for name, value in given.items() if isinstance(value, np.ndarray)}
    return arrays, {name: v for name, v in given.items() if name not in arrays and v is not None}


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
        arrays = {name: archive[name] for name in archive.files if name != "about.json"}
    given = about["dataset"]
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    given["categories"] = {int(at): tuple(names) for at, names in given["categories"].items()}
    return Dataset(**given, **arrays), about["data_hashes"]
