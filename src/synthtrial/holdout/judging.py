"""Judge a finished synthetic table: train each arm once, and compare them on one holdout.

The table was made from the training rows as they are, so any new split would leak. The tests are
therefore over the holdout's rows, and speak of these three fitted models.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from synthtrial.base.arrays import Bools, Ints
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.base.seeding import integer_seed, stream
from synthtrial.base.wording import listing, named
from synthtrial.classifiers.choosing import make_classifier
from synthtrial.classifiers.training import train_arms
from synthtrial.config.arms import ARMS, COMPARISONS
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import GeneratedRows
from synthtrial.holdout.leak_check import Copies, find_copies
from synthtrial.inference.multiplicity import holm
from synthtrial.inference.paired import difference_interval, paired_tests
from synthtrial.inference.verdicts import verdicts

TABLES = ("train", "synthetic", "holdout")
_OTHER_MIX = 0.05  # the share of rows that would have to change class to match the training rows


@dataclass(frozen=True)
class Comparison:
    """The first arm's accuracy minus the second's. The interval is not adjusted."""

    mean_a: float
    mean_b: float
    difference: float
    wins: int  # holdout rows that only the first arm gets right
    losses: int
    ci_low: float
    ci_high: float
    p_value: float
    p_adjusted: float
    verdict: str
    no_worse: bool


@dataclass(frozen=True)
class Judgement:
    rows: dict[str, int]
    accuracy: dict[str, float]
    balanced_accuracy: dict[str, float]
    comparisons: dict[str, Comparison]
    copies: Copies
    notes: tuple[str, ...]


def judge(
    dataset: Dataset, tables: Ints, classifier: Any, *, seed: int, alpha: float, margin: float
) -> Judgement:
    """`tables` gives each of the dataset's rows its table's place in `TABLES`."""
    train, synthetic, holdout = (np.flatnonzero(tables == place) for place in range(len(TABLES)))
    _check_classes(dataset, train, synthetic, holdout)
    _check_groups(dataset, train, holdout)
    copies = find_copies(*(dataset.values[rows] for rows in (train, synthetic, holdout)))
    if copies.leaked:
        raise UserError(
            f"{copies.synthetic_in_holdout_only:,} of the {len(synthetic):,} synthetic rows copy a "
            "holdout row that is not in the training table. If the generator saw the holdout, "
            "its scores there mean nothing: make the table again from the training table alone."
        )
    truth = dataset.labels[holdout]
    right = {
        arm: predicted == truth
        for arm, predicted in _predictions(dataset, train, synthetic, holdout, classifier, seed)
    }
    return Judgement(
        dict(zip(TABLES, np.bincount(tables).tolist(), strict=True)),
        {arm: float(own.mean()) for arm, own in right.items()},
        {
            arm: float(np.mean([own[truth == label].mean() for label in np.unique(truth)]))
            for arm, own in right.items()
        },
        compare_arms(right, alpha, margin),
        copies,
        (*_notes(dataset, train, synthetic, holdout), *_copy_notes(copies, synthetic, holdout)),
    )


def _predictions(
    dataset: Dataset, train: Ints, synthetic: Ints, holdout: Ints, classifier: Any, seed: int
) -> list[tuple[str, Ints]]:
    # The arms know only the training table's classes. The holdout may have others.
    known = np.unique(dataset.labels[train])
    labels = np.searchsorted(known, dataset.labels)
    classes = tuple(dataset.classes[label] for label in known)
    training = TrainingRows(replace(dataset, labels=labels, classes=classes), train)
    generated = GeneratedRows(dataset.values[synthetic], labels[synthetic])
    new = partial(make_classifier, classifier, integer_seed(stream(seed, "judge", 0, "train")))
    with one_thread():
        results = train_arms(new, ARMS, training, generated, training.encoded(holdout))
        return [(arm, known[predicted]) for arm, (predicted, _) in zip(ARMS, results, strict=True)]


def compare_arms(right: dict[str, Bools], alpha: float, margin: float) -> dict[str, Comparison]:
    """McNemar's exact tests, adjusted by Holm's method, and margin tests by Bonferroni's."""
    tests = [
        paired_tests(right[second], right[first][:, None], alpha=alpha)[0]
        for first, second in COMPARISONS.values()
    ]
    adjusted = holm(np.array([test.p_value for test in tests])).tolist()
    # Each end of this interval is a one-sided test at alpha over the number of comparisons.
    wins, losses = np.array([(test.wins, test.losses) for test in tests]).T
    low, high = difference_interval(wins, losses, len(right["real"]), 2 * alpha / len(tests))
    found = verdicts(adjusted, wins - losses, alpha, (-margin < low) & (high < margin)).tolist()
    comparisons = {}
    for at, (name, (first, second)) in enumerate(COMPARISONS.items()):
        comparisons[name] = Comparison(
            mean_a=float(right[first].mean()),
            mean_b=float(right[second].mean()),
            **vars(tests[at]) | {"p_adjusted": adjusted[at]},
            verdict=found[at],
            no_worse=bool(low[at] > -margin),
        )
    return comparisons


def _only_in(dataset: Dataset, rows: Ints, others: Ints) -> list[str]:
    """The classes that `rows` have and `others` lack."""
    labels = np.setdiff1d(dataset.labels[rows], dataset.labels[others])
    return [dataset.classes[label] for label in labels]


def _check_classes(dataset: Dataset, train: Ints, synthetic: Ints, holdout: Ints) -> None:
    if unknown := _only_in(dataset, synthetic, train):
        raise UserError(
            f"the synthetic table has {named('class', unknown)}, which the training table lacks. "
            "Spell the labels alike in all three tables."
        )
    if len(np.unique(dataset.labels[synthetic])) < 2:
        raise UserError(
            "the synthetic table has only one class, so nothing can be trained on it alone. "
            "Generate rows for the other classes too."
        )
    unknown = _only_in(dataset, holdout, train)
    if unknown and _only_in(dataset, train, holdout):
        raise UserError(
            f"the holdout has {named('class', unknown)} and the training table has "
            f"{named('class', _only_in(dataset, train, holdout))}, which the other lacks. "
            "Spell the labels alike in all three tables."
        )


def _check_groups(dataset: Dataset, train: Ints, holdout: Ints) -> None:
    if dataset.groups is None:
        return
    held = dataset.groups[holdout]
    if shared := len(np.intersect1d(held, dataset.groups[train])):
        raise UserError(
            f"{shared:,} of the holdout's groups are in the training table too. Split by group, "
            "and make the synthetic table again."
        )
    if len(np.unique(held)) < len(held):
        raise UserError(
            "the holdout has several rows of one group, and these tests need independent rows. "
            "Keep one row of each group in the holdout, or use `synthtrial run --group`."
        )


def _notes(dataset: Dataset, train: Ints, synthetic: Ints, holdout: Ints) -> list[str]:
    notes = [f'Left out "{column}": {why}.' for column, why in dataset.left_out.items()]
    notes += dataset.notes
    if lacking := _only_in(dataset, train, synthetic):
        notes.append(f"The synthetic table has no row of {named('class', lacking)}.")
    if unknown := _only_in(dataset, holdout, train):
        notes.append(f"Only the holdout has {named('class', unknown)}, which every arm gets wrong.")
    for column, names in dataset.categories.items():
        cells = dataset.values[:, column]
        codes = np.setdiff1d(cells[synthetic], cells[train])
        if invented := [names[int(code)] for code in codes[~np.isnan(codes)]]:
            notes.append(
                f'In "{dataset.columns[column]}", the synthetic table has {listing(invented)}, '
                "which no training row has. Those cells count as no category."
            )
    # In a column that is empty in some training row, an empty cell is information.
    gaps = np.isnan(dataset.values[synthetic]).sum(axis=0)
    gaps[np.isnan(dataset.values[train]).any(axis=0)] = 0
    if gaps.any():
        columns = [dataset.columns[column] for column in np.flatnonzero(gaps)]
        notes.append(
            f"The synthetic table's empty cells ({gaps.sum():,}, in {named('column', columns)}) "
            "were filled from the training table."
        )
    real_mix, made_mix = (
        np.bincount(dataset.labels[rows], minlength=len(dataset.classes)) / len(rows)
        for rows in (train, synthetic)
    )
    if np.abs(real_mix - made_mix).sum() / 2 >= _OTHER_MIX:
        notes.append(
            "The synthetic table has another mix of classes than the training table. That alone "
            "can move accuracy: compare balanced accuracy too."
        )
    return notes


def _copy_notes(copies: Copies, synthetic: Ints, holdout: Ints) -> list[str]:
    findings = [
        (copies.synthetic_in_training, synthetic, "synthetic rows copy a training row"),
        (copies.holdout_in_training, holdout, "holdout rows duplicate a training row's features"),
        (
            copies.synthetic_in_holdout_only,
            synthetic,
            "synthetic rows equal a holdout row and no training row, which chance can explain in "
            "columns with so few values",
        ),
    ]
    return [f"{count:,} of {len(rows):,} {what}." for count, rows, what in findings if count]
