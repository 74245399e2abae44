"""One trial's fidelity. Samples of the rows and columns bound its cost.

Nothing is fitted on holdout rows. Every table is weighted to one mix of classes: for each class,
the lesser of its training rows and its generated rows.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.blas import one_thread
from synthtrial.base.seeding import stream
from synthtrial.datasets.nearest import RowSpace, nearest
from synthtrial.datasets.sampling import narrowed, sample, sample_classes
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import Generated
from synthtrial.study.fidelity.boosting import area_under_curve, binned, boosted_scores
from synthtrial.study.fidelity.shares import Columns, ranked_columns, ranked_pairs, shares_table
from synthtrial.study.fidelity.weighted import Weighted, alike, class_counts

FIDELITY = ("distinguish_auc", "near_copy_share", "worst_columns", "worst_pairs", "columns_used")
COLUMNS = 128
PAIRED_COLUMNS = 64
NAMED = 3
NEAR = 0.05  # the share of holdout rows that count as near copies
_CELLS, _ROWS = 120_000, 4_000  # of each table
_TREE_CELLS = 16_000  # of the real rows that the trees are fitted to, and of the generated ones
_DISTANCES = 5_000_000  # from each table to the training rows
_LEAST_ROWS = 300


@dataclass(frozen=True)
class Fidelity:
    """A number is NaN where no class has generated, training and holdout rows to measure it on."""

    distinguish_auc: float
    near_copy_share: float
    worst_columns: tuple[str, ...]
    worst_pairs: tuple[tuple[str, str], ...]  # one of a pair can be the label
    columns_used: int
    shares: pd.DataFrame  # with the columns of `shares.SHARES`

    def row(self) -> dict[str, float | str]:
        """Its cells in the `fidelity` table."""
        return {
            "distinguish_auc": self.distinguish_auc,
            "near_copy_share": self.near_copy_share,
            "worst_columns": ", ".join(self.worst_columns),
            "worst_pairs": ", ".join(map(" & ".join, self.worst_pairs)),
            "columns_used": self.columns_used,
        }


def measure_fidelity(
    training: TrainingRows, holdout: Ints, generated: Generated, seed: int
) -> Fidelity:
    """`holdout` holds positions in `training.dataset`. Every generator gets the same columns."""
    rng = stream(seed, training.dataset.name, 0, "fidelity")
    used = sample(np.arange(len(training.dataset.columns)), COLUMNS, rng)
    dataset = narrowed(training.dataset, used)
    whole = training
    training, classes = TrainingRows(dataset, training.positions), len(dataset.classes)
    largest = min(training.class_sizes.max() / len(training.labels), 2 / classes)
    quota = int(largest * min(_ROWS, _CELLS // len(used))) + 2
    real, held = (
        np.column_stack([dataset.values[rows], dataset.labels[rows]])
        for own in (training.positions, holdout)
        for rows in [own[sample_classes(dataset.labels[own], quota, rng)]]
    )
    paired = np.append(sample(np.arange(len(used)), PAIRED_COLUMNS, rng), len(used))
    columns = Columns(
        (*dataset.columns, dataset.label_name), dataset.categories | {len(used): dataset.classes}
    )
    with one_thread():
        some = generated.some(whole, used, quota, rng)
        made = rng.permutation(np.column_stack([some.values, some.labels]))
        mix = np.minimum(class_counts(real, classes), class_counts(made, classes)).astype(float)
        if not (both := alike(real, made, mix)):
            return Fidelity(np.nan, np.nan, (), (), len(used), shares_table(columns, [], []))
        worst = ranked_columns(columns, *both)[:NAMED, None].tolist()
        pairs = ranked_pairs(columns, paired, *both)[:NAMED].tolist()
        return Fidelity(
            _distinguish(real, made, held, mix, rng),
            _near_copies(RowSpace(training), made, held, mix, rng),
            tuple(columns.names[column] for (column,) in worst),
            tuple((columns.names[first], columns.names[second]) for first, second in pairs),
            len(used),
            shares_table(columns, [worst, pairs], [*both, Weighted.to_mix(held, mix)]),
        )


def _distinguish(
    real: Floats, made: Floats, held: Floats, mix: Floats, rng: np.random.Generator
) -> float:
    """Trees learn training rows against some generated rows, and score the rest and the holdout."""
    most = max(_LEAST_ROWS, _TREE_CELLS // real.shape[1])
    shown = min(most, len(made) // 2)
    fitted = alike(_at_most(real, most, rng), made[:shown], mix)
    scored = alike(held, made[shown:], mix)
    if not fitted or not scored:
        return np.nan
    sizes = [len(rows.cells) for rows in fitted]
    bins = binned(np.vstack([rows.cells for rows in (*fitted, *scored)]), sum(sizes))
    weights = min(sizes) * np.concatenate([rows.weights for rows in fitted])
    scores = boosted_scores(bins, np.repeat([False, True], sizes), weights)
    of_held, of_made = np.split(scores, [len(scored[0].cells)])
    return area_under_curve(of_held, scored[0].weights, of_made, scored[1].weights)


def _near_copies(
    space: RowSpace, made: Floats, held: Floats, mix: Floats, rng: np.random.Generator
) -> float:
    """Every training row is searched, since a copy of any one is a copy."""
    most = int(np.clip(_DISTANCES // len(space.training), _LEAST_ROWS, 2_000))
    if not (both := alike(_at_most(held, most, rng), made[:most], mix)):
        return np.nan
    points = space.points(np.vstack([rows.cells[:, :-1] for rows in both]))
    # Rounded, since in coarse columns many distances are equal but for their last digits.
    apart = nearest(points, space.training, np.float32)[0].round(9)
    of_held, of_made = np.split(apart, [len(both[0].cells)])
    order, weights = of_held.argsort(), both[0].weights
    limit = of_held[order][weights[order].cumsum().searchsorted(NEAR + 1e-9)]
    # Rows at the limit count in part. Otherwise no copy would count where real rows repeat.
    tied = (NEAR - weights[of_held < limit].sum()) / weights[of_held == limit].sum()
    near = np.where(of_made == limit, max(tied, 0), of_made < limit)
    return float(np.average(near, weights=both[1].weights))


def _at_most(rows: Floats, most: int, rng: np.random.Generator) -> Floats:
    return rows[sample(np.arange(len(rows)), most, rng)]
