"""Recognise the results of synthtrial 0.1.0, which had no store, by their provenance."""

import json
import re
from pathlib import Path

from synthtrial.workflow import paths
from synthtrial.workflow.hashes import fingerprint
from synthtrial.workflow.store import ADOPTED, Record, Store

_TABLES = "trials|differences|recalls|generation|notes"
_STUDY = re.compile(
    rf"({_TABLES}|comparisons|across)\.parquet|comparisons\.csv|summary\.txt|provenance\.json"
    r"|report\.html|paper/(methods\.txt|table\.tex"
    r"|(forest|correction|curves_(per_class|real_fraction))(-\d+)?\.(pdf|svg))"
)
_DATASET = re.compile(
    rf"dataset\.npz|description\.json|figures\.html|({_TABLES}|evidence|tests|nulls)\.parquet"
    r"|(splits|predictions(-real)?/.+)/\d+-\d+\.parquet|generated/.+/\d+-\d+\.(npz|json)"
    r"|rows/.+/trial-\d+\.parquet|projections/.+/[\d.e-]+\.parquet"
)
_REUSE = re.compile(r"(attempts|runs|rates|blocks/\d+-\d+)\.parquet|rates\.(pdf|svg)|summary\.txt")


def adopt(store: Store) -> None:
    """Record such files as synthtrial's own. No key matches theirs, so they are never read."""
    study, previous = store.root, store.at(paths.PREVIOUS)
    if (store.folder / "records").exists() and not (study / ".study").exists():
        return
    known = {file for record in store.records() for file in record.files.items()}
    # Each folder, the one that its files were written in, and their names.
    folders = [(folder, study, _STUDY) for folder in (study, previous) if _stamped(folder)]
    for folder in store.at(paths.DATASETS).glob("*/"):
        if _stamped(folder, "description.json") or (folder / ".run").exists():
            folders.append((folder, folder, _DATASET))
    if ((reuse := store.at(paths.REUSE)) / ".run").exists():
        folders.append((reuse, reuse, _REUSE))
    for folder, origin, names in folders:
        found = folder.glob("**/*") if folder == origin != study else _study_wide(folder)
        files = {
            store.name_of(origin / file.relative_to(folder)): content
            for file in found
            if names.fullmatch(str(file.relative_to(folder))) and (content := fingerprint(file))
        }
        if new := dict(files.items() - known):
            store.add(Record(ADOPTED, new))
        if names is not _STUDY:
            (folder / ".run").unlink(missing_ok=True)
    (study / ".study").unlink(missing_ok=True)


def _study_wide(folder: Path) -> list[Path]:
    return [*folder.glob("*"), *folder.glob("paper/*")]


def _stamped(folder: Path, name: str = "provenance.json") -> bool:
    try:
        return "synthtrial" in json.loads((folder / name).read_bytes())["versions"]
    except (OSError, ValueError, KeyError, TypeError):
        return False
