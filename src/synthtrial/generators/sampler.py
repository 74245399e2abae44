"""An imbalanced-learn sampler as a generator: only the rows that it adds count."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import named
from synthtrial.datasets.row_hashes import row_hashes
from synthtrial.generators.generated import GeneratedRows
from synthtrial.generators.pipeline import resample_and_restore, transforms
from synthtrial.generators.request import Request
from synthtrial.plugins.user_code import explained

_READ_CATEGORIES = {"SMOTEN", "SMOTENC"}


def resample(sampler: Any, request: Request) -> tuple[GeneratedRows, list[str]]:
    training, parts = request.training, _parts(sampler)
    notes = _ask_for_counts(parts, request)
    kinds = {kind.__name__ for part in parts for kind in type(part).__mro__}
    # The other samplers of imbalanced-learn take numbers only.
    as_indicators = transforms(sampler) or (
        training.encoding.seen and "BaseSampler" in kinds and not kinds & _READ_CATEGORIES
    )
    real = training.encoding.expand(training.values) if as_indicators else training.values
    with explained(f"{type(sampler).__name__}.fit_resample"):
        given = real.copy() if as_indicators else request.features()
        run = (
            partial(resample_and_restore, sampler) if transforms(sampler) else sampler.fit_resample
        )
        table, labels = run(given, request.labels())
    with explained("reading its output"):
        if as_indicators:
            output = np.asarray(table, dtype=float)
            table = request.as_table(training.encoding.collapse(output))
        rows = request.coded(table, labels)
    new = _is_new(output if as_indicators else rows.values, rows.labels, real, training.labels)
    if not new.any():
        raise UserError("it added no row. A sampler that only removes rows generates nothing.")
    made = GeneratedRows(rows.values[new], rows.labels[new])
    return made, notes + _count_notes(made.labels, request)


def _parts(sampler: Any) -> list[Any]:
    """The sampler, and those inside it if it is a pipeline or a combination."""
    inside = sampler.get_params().values() if hasattr(sampler, "get_params") else ()
    return [part for part in (sampler, *inside) if hasattr(part, "fit_resample")]


def _ask_for_counts(parts: list[Any], request: Request) -> list[str]:
    asked = zip(request.counts_by_class().items(), request.training.class_sizes, strict=True)
    totals = {name: count + int(size) for (name, count), size in asked if count}
    notes = []
    for part in parts:
        kind = getattr(part, "_sampling_type", "over-sampling")
        if kind == "over-sampling" and hasattr(part, "sampling_strategy"):
            if part.sampling_strategy != "auto":
                notes = ["had its `sampling_strategy` replaced by the amounts of `per_class`."]
            part.sampling_strategy = dict(totals)
    return notes


def _is_new(rows: Floats, labels: Ints, real: Floats, real_labels: Ints) -> Bools:
    """Each training row accounts for one equal row of the output. Further repeats are new."""
    given = pd.Series(row_hashes(np.column_stack([rows, labels])))
    originals = pd.Series(row_hashes(np.column_stack([real, real_labels]))).value_counts()
    return (given.groupby(given).cumcount() >= given.map(originals).fillna(0)).to_numpy()


def _count_notes(labels: Ints, request: Request) -> list[str]:
    """Samplers such as ADASYN decide their own counts, so a difference is no error."""
    names, asked = np.array(request.training.dataset.classes, dtype=object), request.counts
    given = np.bincount(labels, minlength=len(asked))
    findings = {
        "gave no rows": (given == 0) & (asked > 0),
        "gave other numbers of rows than `per_class` asks": (given != asked) & (given > 0),
    }
    return [
        f"{finding} for {named('class', names[which].tolist())}."
        for finding, which in findings.items()
        if which.any()
    ]
