"""The rows that a user takes away: the generator is fitted on every row, and nothing is scored."""

from typing import Any

import numpy as np

from synthtrial.base import limits
from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.base.seeding import stream
from synthtrial.config.arms import AMOUNTS
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.restoring import within_observed
from synthtrial.datasets.training_rows import TrainingRows, counts_to_generate
from synthtrial.generators.copies import count_copies
from synthtrial.generators.drawing import generate
from synthtrial.generators.generated import GeneratedRows
from synthtrial.generators.making import make_generator
from synthtrial.study.capacity import check_memory


def final_rows(
    dataset: Dataset, generator: Any, rows: int | None, per_class: int | str | None, seed: int
) -> tuple[GeneratedRows, list[str]]:
    """The rows in random order, and sentences that follow on from "The generator "."""
    counts = _counts(dataset.class_sizes, rows, per_class)
    check_memory(dataset, str(counts.sum() // len(counts)), in_span=False)
    training, rng = (
        TrainingRows(dataset, np.arange(len(dataset.labels))),
        stream(seed, "", 0, "final"),
    )
    try:
        generation = generate(make_generator(generator), training, counts, rng, probe=False)
    except UserError as error:
        raise UserError(f"the generator failed: {error}") from error
    made, notes = generation.rows.in_full(training), list(generation.notes)
    order = rng.permutation(len(made.labels))
    values = within_observed(made.values[order], dataset.values)
    if copies := count_copies(values, dataset.values):
        notes.append(f"repeated a real row's features in {copies:,} of its {len(values):,} rows.")
    return GeneratedRows(values, made.labels[order]), notes


def _counts(sizes: Ints, rows: int | None, per_class: int | str | None) -> Ints:
    if rows is not None and per_class is not None:
        raise UserError("give `rows` or `per_class`, not both.")
    if rows is not None:
        if not _is_within(rows, len(sizes), limits.ROWS):
            raise UserError(
                f"`rows` must be a whole number from {len(sizes)}, one for each class, to "
                f"{limits.ROWS:,}, not {rows!r}."
            )
        return _apportioned(sizes, int(rows))
    if per_class not in (None, *AMOUNTS) and not _is_within(per_class, 1, limits.PER_CLASS):
        raise UserError(
            f"`per_class` must be `auto`, `real`, `balance` or a whole number from 1 to "
            f"{limits.PER_CLASS:,}, not {per_class!r}."
        )
    counts = counts_to_generate(sizes, str(per_class or "real"))
    if not counts.any():
        raise UserError("the classes are even, so `balance` adds no row. Give `rows` instead.")
    return counts


def _is_within(given: Any, low: int, high: int) -> bool:
    return str(given).isdecimal() and low <= int(given) <= high


def _apportioned(sizes: Ints, rows: int) -> Ints:
    """In the classes' own mix, by largest remainders, with at least one row of each."""
    exact = sizes * rows / sizes.sum()
    counts = np.maximum(exact.astype(int), 1)
    while counts.sum() < rows:
        counts[(exact - counts).argmax()] += 1
    while counts.sum() > rows:
        counts[np.where(counts > 1, exact - counts, np.inf).argmin()] -= 1
    return counts
