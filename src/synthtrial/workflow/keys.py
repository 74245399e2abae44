"""Which code and which libraries each stage's results depend on."""

import os
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from synthtrial import __version__
from synthtrial.workflow.hashes import digest, file_hash

PACKAGE = Path(__file__).parents[1]
# By the name that each is imported under.
NUMERICAL = {
    "imblearn": "imbalanced-learn",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "pyarrow": "pyarrow",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
READERS = {
    "arff": "liac-arff",
    "charset_normalizer": "charset-normalizer",
    "h5py": "h5py",
    "matio": "mat-io",
    "pyreadstat": "pyreadstat",
    "python_calamine": "python-calamine",
}
DRAWING = ("jinja2", "markupsafe", "matplotlib")


class Code(NamedTuple):
    places: tuple[str, ...]  # folders and files of the package
    but: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()  # besides the numerical ones

    def holds(self, file: str) -> bool:
        return file.startswith(self.places) and not file.startswith(self.but)


_ANY = ("base/", "config/", "workflow/job.py", "workflow/trial_tasks.py")
_ROWS = (*_ANY, "datasets/", "results/", "inference/predictions.py", "workflow/trial_blocks.py")
_DRAWS = (*_ROWS, "plugins/", "generators/", "study/trial.py")
_UNUSED = ("config/catalog/figures.py", "config/schema.py")
# A trial depends on the rows that were read, and not on the code that read them.
_UNUSED_BY_TRIALS = (*_UNUSED, "datasets/reading/", "datasets/load.py", "datasets/describe.py")
_DRAWN = Code(("",), libraries=DRAWING)
# By script. A script that is not listed depends on the whole package.
CODE = {
    "load": Code(_ROWS, _UNUSED, tuple(READERS.values())),
    "partition": Code(_ROWS, _UNUSED_BY_TRIALS),
    "generate": Code((*_DRAWS, "study/capacity.py"), _UNUSED_BY_TRIALS),
    "train": Code((*_DRAWS, "classifiers/"), _UNUSED_BY_TRIALS),
    "fidelity": Code((*_DRAWS, "study/fidelity/", "study/projection.py"), _UNUSED_BY_TRIALS),
    "reuse_runs": Code(
        (*_ROWS, "inference/", "reuse/", "classifiers/svm/", "plugins/"), _UNUSED_BY_TRIALS
    ),
    **dict.fromkeys(("panels", "figure", "report", "reuse_figure"), _DRAWN),
}


@cache
def version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def versions() -> dict[str, str | None]:
    return {"synthtrial": __version__} | {name: version(name) for name in NUMERICAL.values()}


def written_at(file: str | Path) -> tuple[int, int]:
    status = os.stat(file)  # noqa: PTH116
    return status.st_size, status.st_mtime_ns


class Edition:
    """The package and its libraries, as they were when the run was planned."""

    def __init__(self, package: Path = PACKAGE) -> None:
        self.written: dict[str, tuple[int, int]] = {}
        self.versions = {name: version(name) for name in NUMERICAL.values()}
        self._hashes: dict[str, str | None] = {}
        for folder, folders, files in os.walk(package):
            folders[:] = sorted(set(folders) - {"__pycache__", "bundled"})
            for path in (f"{folder}/{file}" for file in sorted(files) if file[0] != "."):
                name = path.removeprefix(f"{package}/")
                self.written[name], self._hashes[name] = written_at(path), file_hash(path)

    def key(self, script: str) -> str:
        code = CODE.get(script, Code(("",)))
        used = self.versions | {name: version(name) for name in code.libraries}
        return digest({name: h for name, h in self._hashes.items() if code.holds(name)}, used)
