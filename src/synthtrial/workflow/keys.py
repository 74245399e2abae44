"""Content hashes of everything that a result depends on. A job is rerun when they change."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from synthtrial import __version__

PACKAGE = Path(__file__).parents[1]
_LIBRARIES = (
    *("imbalanced-learn", "numba", "numpy", "pandas", "pyarrow"),
    *("scikit-learn", "scipy"),
)
# The code that each costly stage runs. Any other stage depends on the whole package.
_ROWS = ("base", "config", "datasets", "results")
_DRAWS = (*_ROWS, "plugins", "generators", "study/trial.py", "inference/predictions.py")
_STAGES = {"load": _ROWS, "partition": _ROWS, "generate": _DRAWS, "train": (*_DRAWS, "classifiers")}


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_hash(path: str | Path) -> str | None:
    """None for a file that cannot be read: the job that needs it says why."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@cache
def versions() -> dict[str, str]:
    return {"synthtrial": __version__} | {name: version(name) for name in _LIBRARIES}


def code_key(script: Path) -> str:
    """Hash a script, and every file of the package under the places listed for its stage."""
    places = _STAGES.get(script.stem, ("",))
    return digest(file_hash(script), [_place_key(PACKAGE / place) for place in places])


@cache
def _place_key(place: Path) -> str:
    files = [place] if place.is_file() else sorted(place.rglob("*"))
    return digest([file_hash(file) for file in files if "__pycache__" not in file.parts])
