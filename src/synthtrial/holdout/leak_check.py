"""Tell whether a finished synthetic table has seen the holdout."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.generators.copies import coarse_hashes

_LEVEL = 0.001
_SATURATED = 0.9


@dataclass(frozen=True)
class Copies:
    """Counts of rows whose features equal those of a row in another table."""

    synthetic_in_training: int
    holdout_in_training: int
    synthetic_in_holdout_only: int
    leaked: bool  # the last is more than chance explains


def find_copies(train: Floats, synthetic: Floats, holdout: Floats) -> Copies:
    trained, made, held = (coarse_hashes(rows, train) for rows in (train, synthetic, holdout))
    unseen = np.setdiff1d(held, trained)
    suspects = int(np.isin(made, unseen).sum())
    return Copies(
        int(np.isin(made, trained).sum()),
        int(np.isin(held, trained).sum()),
        suspects,
        suspects > 0 and not _by_chance(trained, made, held),
    )


def _by_chance(trained: Ints, made: Ints, held: Ints) -> bool:
    """Rows of a few coarse columns coincide without any leak. Two yardsticks say how often.

    A new synthetic row should be in the holdout no more often than a training row that occurs once
    is. And a row that only the holdout has should be in the synthetic table no more often than one
    that only the training table has. Each must expect a match or more, and pass a binomial test.
    """
    patterns, repeats = np.unique(trained, return_counts=True)
    if len(patterns) <= len(trained) / 2 and np.isin(held, patterns).mean() >= _SATURATED:
        return True  # so few rows are possible that neither yardstick has any to count
    new, unseen = np.setdiff1d(made, patterns), np.setdiff1d(held, patterns)
    matches = len(np.intersect1d(new, unseen))
    yardsticks = [
        (len(new), _share(np.isin(patterns[repeats == 1], held))),
        (len(unseen), _share(np.isin(np.setdiff1d(patterns, held), made))),
    ]
    return all(
        tries * rate >= 1 and bdtrc(matches - 1, tries, rate) >= _LEVEL
        for tries, rate in yardsticks
    )


def _share(found: Bools) -> float:
    return float(found.mean()) if len(found) else 1.0
