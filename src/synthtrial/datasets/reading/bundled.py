"""The datasets that need no network: `sklearn:NAME` and `builtin:NAME`."""

import gzip
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from synthtrial.base.errors import UserError, suggest
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import set_categories
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.recognition import read_unpacked

_CREDITS = {
    "german_credit": "Hofmann (1994), UCI, CC BY 4.0",
    "ionosphere": "Sigillito, Wing, Hutton and Baker (1989), UCI, CC BY 4.0",
    "penguins": "Gorman, Williams and Fraser (2014); Horst, Hill and Gorman (2020), CC0",
}
_CELL_MEASURES = [
    *("radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity"),
    *("concave points", "symmetry", "fractal dimension"),
]
# scikit-learn keeps these names in its code, which takes over a second to import.
_SKLEARN = {
    "iris": (
        "iris.csv",
        [f"{part} {side} (cm)" for part in ("sepal", "petal") for side in ("length", "width")],
    ),
    "wine": (
        "wine_data.csv",
        [
            *("alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols"),
            *("flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue"),
            *("od280/od315_of_diluted_wines", "proline"),
        ],
    ),
    "breast_cancer": (
        "breast_cancer.csv",
        [form.format(m) for form in ("mean {}", "{} error", "worst {}") for m in _CELL_MEASURES],
    ),
    "digits": ("digits.csv.gz", [f"pixel_{row}_{at}" for row in range(8) for at in range(8)]),
}


def read_sklearn(name: str) -> Table:
    """One of scikit-learn's small datasets, read from its data folder without importing it."""
    _check_name(name, list(_SKLEARN))
    file, columns = _SKLEARN[name]
    spec = find_spec("sklearn")
    assert spec is not None and spec.origin is not None
    content = (Path(spec.origin).parent / "datasets" / "data" / file).read_bytes()
    if name == "digits":
        lines, classes = gzip.decompress(content).decode().splitlines(), list("0123456789")
    else:
        head, *lines = content.decode().splitlines()
        classes = head.split(",")[2:]
    table = Table([*columns, "label"], np.loadtxt(lines, delimiter=","), label=len(columns))
    set_categories(table, len(columns), table.values[:, -1].astype(int), classes)
    table.reading["format"] = "bundled with scikit-learn"
    return table


def read_builtin(name: str, config: DatasetConfig) -> Table:
    """Each is a CSV file whose last column is the label."""
    _check_name(name, list(_CREDITS))
    table = read_unpacked(Path(__file__).parent / "data" / f"{name}.csv", config)
    table.label, table.first_line = len(table.names) - 1, None
    table.reading = {"format": "bundled with synthtrial", "credit": _CREDITS[name]}
    return table


def _check_name(name: str, known: list[str]) -> None:
    if name not in known:
        hint = suggest(name, known) or f" There are: {listing(known)}."
        raise UserError(f"no such dataset.{hint} Set `source`.")
