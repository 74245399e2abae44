"""What was decided about a dataset, as data and as text for a person to check."""

import textwrap
from itertools import islice
from typing import Any

import numpy as np

from synthtrial.base.wording import aligned, printable, shortened
from synthtrial.datasets.dataset import Dataset

_SHOWN = 12
_NAMED = 30


def describe(dataset: Dataset) -> dict[str, Any]:
    """JSON-ready facts. `groups` and `holdout_rows` are counts, or None if there are none fixed."""
    numeric = (name for at, name in enumerate(dataset.columns) if at not in dataset.categories)
    return {
        "rows": len(dataset.labels),
        "features": len(dataset.columns),
        "missing_cells": int(np.isnan(dataset.values).sum()),
        "label": dataset.label_name,
        "classes": dict(zip(dataset.classes, dataset.class_sizes.tolist(), strict=True)),
        "groups": None if dataset.groups is None else int(dataset.groups.max()) + 1,
        "split_by": dataset.split_by,
        "holdout_rows": None if dataset.fixed_holdout is None else len(dataset.fixed_holdout),
        "units": dataset.units_note,
        "giveaway": dataset.giveaway,
        "categorical": [dataset.columns[column] for column in sorted(dataset.categories)],
        "first_numeric": list(islice(numeric, _NAMED)),
        "left_out": dict(dataset.left_out),
        "reading": dict(dataset.reading),
        "notes": list(dataset.notes),
    }


def summary(dataset: Dataset) -> str:
    facts = describe(dataset)
    classes = [f"{name} ({size:,})" for name, size in facts["classes"].items()]
    by_reason: dict[str, list[str]] = {}
    for name, reason in dataset.left_out.items():
        by_reason.setdefault(reason, []).append(name)
    topics = [
        *((topic.capitalize(), text) for topic, text in dataset.reading.items()),
        ("Rows", f"{facts['rows']:,}"),
        ("Label", dataset.label_name),
        ("Classes", f"{len(classes)}: {shortened(classes, most=30)}"),
        *([("Groups", f"{facts['groups']:,}")] if facts["groups"] else []),
        *([("Split", dataset.units_note)] if dataset.units_note else []),
        *(
            [("Giveaway", f'"{dataset.giveaway}" alone gives the label.')]
            if dataset.giveaway
            else []
        ),
        ("Features", f"{facts['features']:,}"),
        ("Empty", f"{facts['missing_cells']:,} of {dataset.values.size:,} cells"),
        *(
            ("Left out", f"{shortened(names, most=_SHOWN)}: {reason}")
            for reason, names in by_reason.items()
        ),
        *(("Note", note) for note in dataset.notes),
    ]
    lines = [
        textwrap.fill(text, 100, initial_indent=f"{topic:<11}", subsequent_indent=" " * 11)
        for topic, text in topics
    ]
    text = "\n".join([*lines, "", _feature_table(dataset)])
    return "\n".join(map(printable, text.split("\n")))


def _feature_table(dataset: Dataset) -> str:
    count = len(dataset.columns)
    shown = range(count) if count <= 40 else [*range(_SHOWN), *range(count - 3, count)]
    rows = [("Feature", "First row", "Empty", "Holds"), *(_feature(dataset, c) for c in shown)]
    if len(shown) < count:
        rows.insert(_SHOWN + 1, (f"({count - len(shown):,} more)", "", "", ""))
    return aligned(rows, "<>><")


def _feature(dataset: Dataset, column: int) -> tuple[str, str, str, str]:
    cells, names = dataset.values[:, column], dataset.categories.get(column)
    first = "" if np.isnan(cells[0]) else names[int(cells[0])] if names else f"{cells[0]:g}"
    if names:
        holds = f"{len(names)} categories: " + shortened((name[:20] for name in names), most=4)
    else:
        holds = f"numbers from {np.nanmin(cells):g} to {np.nanmax(cells):g}"
    return dataset.columns[column][:40], first[:20], f"{np.isnan(cells).sum():,}", holds
