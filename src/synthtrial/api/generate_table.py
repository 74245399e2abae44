"""`generate`: a synthetic table in the form of the real one."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.errors import UserError, suggest
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.restoring import by_read_name, restored
from synthtrial.datasets.selection import DROPPED
from synthtrial.generators.making import generator_entry
from synthtrial.study.final_rows import final_rows

_KEYS = ("drop", "keep", "categorical", "relabel")


def generate(
    X: Any,
    y: Any,
    *,
    generator: Any = "cart",
    rows: int | None = None,
    per_class: int | str | None = None,
    seed: int = 0,
    **keys: Any,
) -> tuple[Any, Any]:
    """Fit a generator on all the rows, and return generated features and labels.

    `X`, `y` and `generator` are as in `compare`, and `keys` are a dataset's `drop`, `keep`,
    `categorical` and `relabel`. `rows` keeps the class mix, and is by default the number of real
    rows. A DataFrame gives a DataFrame and a Series, and an array gives arrays. Warnings name
    the columns that are left out unasked, and count the rows that repeat a real one.
    """
    if unknown := sorted(keys.keys() - _KEYS):
        hint = suggest(unknown[0], [*_KEYS, "generator", "rows", "per_class", "seed"])
        raise UserError(f"generate: there is no argument `{unknown[0]}`.{hint}")
    entry = generator_entry(generator, "generate")
    X = X.to_pandas() if hasattr(X, "to_pandas") else X
    dataset = dataset_from_memory("data", X, y, independent=True, **keys)
    for name, reason in dataset.left_out.items():
        if reason != DROPPED:
            warnings.warn(f'Column "{name}" is left out: {reason}.', stacklevel=2)
    made, notes = final_rows(dataset, entry, rows, per_class, seed)
    for note in notes:
        warnings.warn(f"The generator {note}", stacklevel=2)
    is_frame = isinstance(X, pd.DataFrame)
    like = by_read_name(X) if is_frame else {}
    if not isinstance(y, str) and np.ndim(y) == 1:
        like[dataset.label_name] = pd.Series(y)
    columns = restored(dataset, made.values, made.labels, like)
    labels = columns.pop(dataset.label_name)
    features = pd.DataFrame(columns)
    if is_frame:
        features.columns = pd.Index([like[name].name for name in columns], name=X.columns.name)
        return features, labels.rename(getattr(like.get(dataset.label_name), "name", None))
    kind = getattr(X, "dtype", np.dtype(float))
    if kind.kind in "iuf" and not dataset.categories:
        return made.values.astype(kind), labels.to_numpy()
    return features.to_numpy(kind if kind.kind in "iufb" else object), labels.to_numpy()
