"""A generator that knows nothing of classes: it has `fit(table)` and `sample(n)`.

The label is one more column of the table. Each class takes its first rows from as many draws as
it needs, which leaves the generator's own distribution within the class as it is.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.errors import UserError
from synthtrial.datasets.row_hashes import row_hashes
from synthtrial.generators.generated import GeneratedRows
from synthtrial.generators.request import Request
from synthtrial.plugins.user_code import explained

PATIENCE = 20  # times the draws that the training rows' class shares would need
LEAST_DRAWS = 10_000
_SPARE = 1.25
_CELLS_AT_ONCE = 5_000_000


def takes_whole_table(generator: Any) -> bool:
    """Told by its signatures, and by their names where they allow both ways of calling it."""
    methods = generator.fit, generator.sample
    if not all(_takes(method, 1) for method in methods):
        return False
    if not all(_takes(method, 2) for method in methods):
        return True
    given = [p for method in methods for p in inspect.signature(method).parameters.values()]
    return not any(p.name in ("y", "labels", "counts") or p.kind is p.VAR_POSITIONAL for p in given)


def fit_and_draw(generator: Any, request: Request) -> GeneratedRows:
    name, counts, sizes = type(generator).__name__, request.counts, request.training.class_sizes
    table = request.table()
    with explained(f"{name}.fit"):
        generator.fit(table)
    expected = (counts / np.maximum(sizes, 1)).max() * sizes.sum()
    bound = max(LEAST_DRAWS, int(PATIENCE * expected))
    batch = min(int(_SPARE * expected) + 10, max(100, _CELLS_AT_ONCE // (len(request.columns) + 1)))
    parts: list[GeneratedRows] = []
    lacking, drawn, last = counts, 0, counts[:0]
    while lacking.any() and drawn < bound:
        size = min(batch, bound - drawn)
        with explained(f"{name}.sample"):
            output = generator.sample(size)
        with explained("reading its output"):
            rows = request.coded(*_apart(output, request))
        hashes, drawn = row_hashes(rows.values), drawn + size
        if np.array_equal(hashes, last):
            # It starts from its seed in every call, so only one larger call gives new rows.
            parts, lacking, batch = [], counts, 2 * batch
            continue
        places = pd.Series(rows.labels).groupby(rows.labels).cumcount().to_numpy()
        kept = places < lacking[rows.labels]
        parts.append(GeneratedRows(rows.values[kept], rows.labels[kept]))
        lacking, last = lacking - np.bincount(parts[-1].labels, minlength=len(counts)), hashes
    if lacking.any():
        label = lacking.argmax()
        raise UserError(
            f"it gave {counts[label] - lacking[label]:,} of the {counts[label]:,} rows of class "
            f'"{request.training.dataset.classes[label]}" in {drawn:,} draws. It seldom or never '
            "makes that class: train it for longer, or use another generator."
        )
    labels = np.concatenate([part.labels for part in parts])
    return GeneratedRows(np.vstack([part.values for part in parts]), labels)


def _takes(method: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(method).bind(*range(arguments))
    except (TypeError, ValueError):
        return False
    return True


def _apart(output: Any, request: Request) -> tuple[Any, Any]:
    """The features and the labels of a table that has both."""
    if isinstance(output, pd.DataFrame) and not isinstance(output.columns, pd.RangeIndex):
        if request.label not in output:
            raise UserError(f'its output lacks the label, "{request.label}".')
        return output.drop(columns=request.label), output[request.label]
    cells = np.asarray(output, dtype=object)
    if cells.ndim != 2:
        raise UserError(f"its sample(n) must return a table, not {type(output).__name__}.")
    return cells[:, :-1], cells[:, -1]
