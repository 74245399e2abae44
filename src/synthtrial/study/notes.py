"""What a reader should know beside a dataset's numbers."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Ints
from synthtrial.base.wording import counted
from synthtrial.config.arms import Source
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.row_hashes import row_kinds
from synthtrial.generators.generated import GenerationSummary
from synthtrial.study.choices import choices_made

_IMBALANCED = 1.25  # the largest class's size over the smallest's
_OTHER_MIX = 0.05  # the share of rows that would have to change class to match the real ones
_ONE_HOLDOUT = (
    "With one holdout, ranges speak for new rows given this training table, and an exact p covers "
    "generation only."
)
_NOTE_COLUMNS = ["dataset", "kind", "text"]


def is_rebalanced(sizes: Sequence[int], per_class: str) -> bool:
    if "+" in per_class:  # a finished table's counts
        counts = np.array(per_class.split("+"), int)
        real = np.array(sizes[: len(counts)])
        return bool(np.abs(counts / counts.sum() - real / real.sum()).sum() / 2 >= _OTHER_MIX)
    return per_class not in ("real", "auto") and max(sizes) >= _IMBALANCED * min(sizes)


def generation_table(name: str, summaries: Mapping[Source, GenerationSummary]) -> pd.DataFrame:
    columns = ["generator", "per_class", "real_fraction", "generated_rows", "copies", "copy_share"]
    rows = [
        (name, *source, made.count, made.copies, made.copies / max(made.count, 1), made.failure)
        for source, made in summaries.items()
    ]
    return pd.DataFrame(rows, columns=["dataset", *columns, "failure"])


def dataset_notes(
    dataset: Dataset,
    design: Design,
    holdouts: Iterable[Ints],
    summaries: Mapping[Source, GenerationSummary],
    positive: int,
) -> pd.DataFrame:
    """A row for each note: its dataset, its kind and its text."""
    notes = [("left_out", f'Left out "{c}": {why}.') for c, why in dataset.left_out.items()]
    notes += [("reading", note) for note in dataset.notes]
    notes += [("units", dataset.units_note)] * bool(dataset.units_note)
    notes += [("one_holdout", _ONE_HOLDOUT)] * (dataset.fixed_holdout is not None)
    notes += _duplicate_notes(dataset, holdouts)
    notes += _amount_notes(dataset, [per_class for _, per_class, _ in summaries])
    notes += [("auto", text) for text in choices_made(dataset, design, positive)]
    by_generator: dict[str, GenerationSummary] = {}
    for (generator, _, _), made in summaries.items():
        by_generator.setdefault(generator, GenerationSummary()).add(made)
    for generator, made in by_generator.items():
        notes += [("generator", f'Generator "{generator}" {note}') for note in made.notes]
        if made.failure:
            notes.append(("failed", f'Generator "{generator}" failed: {made.failure}'))
        elif not made.count:
            text = f'"{generator}" had no rows to generate, so the mixed arm is the real arm.'
            notes.append(("generator", text))
        if made.copies:
            share = _percent(made.copies / made.count)
            notes.append(("copies", f'{share} of the rows from "{generator}" copy a training row.'))
    rows = [(dataset.name, *note) for note in notes]
    return pd.DataFrame(rows, columns=_NOTE_COLUMNS, dtype="str")


def repeated_datasets(data_hashes: Mapping[str, str]) -> pd.DataFrame:
    """A note for each dataset that has the rows of an earlier one, and is no further evidence."""
    first = {own: name for name, own in reversed(list(data_hashes.items()))}
    rows = [
        (name, "repeat", f'It has the rows of "{first[own]}", so across datasets they count once.')
        for name, own in data_hashes.items()
        if first[own] != name
    ]
    return pd.DataFrame(rows, columns=_NOTE_COLUMNS, dtype="str")


def _duplicate_notes(dataset: Dataset, holdouts: Iterable[Ints]) -> list[tuple[str, str]]:
    _, kinds, sizes = np.unique(row_kinds(dataset.values), return_inverse=True, return_counts=True)
    if sizes.max() == 1:
        return []
    duplicates = held = trials = 0
    for holdout in holdouts:
        in_training = sizes - np.bincount(kinds[holdout], minlength=len(sizes))
        duplicates += int(np.count_nonzero(in_training[kinds[holdout]]))
        held, trials = held + len(holdout), trials + 1
    text = (
        f"{_percent(duplicates / held)} of holdout rows ({duplicates:,} of {held:,} over "
        f"{counted(trials, 'trial')}) duplicate a training row's features."
    )
    return [("duplicates", text)] if duplicates else []


def _amount_notes(dataset: Dataset, amounts: Sequence[str]) -> list[tuple[str, str]]:
    notes, held = [], dataset.fixed_holdout
    labels = dataset.labels if held is None else np.delete(dataset.labels, held)
    sizes = np.bincount(labels, minlength=len(dataset.classes))
    if any(is_rebalanced(sizes.tolist(), amount) for amount in amounts):
        text = (
            f"Classes have {sizes.min():,} to {sizes.max():,} rows, and the generated rows come in "
            "another mix. That alone can move a score."
        )
        notes.append(("rebalanced", text))
    if "balance" in amounts:
        text = (
            "Under per_class: balance the largest class gets no rows, so the generated arm and its "
            "comparisons are left out."
        )
        notes.append(("balance", text))
    return notes


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "Under 0.1%"
