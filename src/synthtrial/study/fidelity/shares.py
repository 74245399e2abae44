"""The columns, and pairs of columns, whose binned shares differ most from the real rows'.

The distance is Hellinger's, from 0 to 1. Unlike a sum of differences, it is large for a rare
category that is lost. Ranks allow for the part of it that sampling alone gives, which grows with
the number of bins. A pair is ranked by what it adds to the distance of its two columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats, Ints
from synthtrial.study.fidelity.bins import Bins
from synthtrial.study.fidelity.weighted import Weighted

SHARES = {
    "kind": str,  # "column" or "pair"
    "rank": int,
    "column": str,
    "bin": int,
    "bin_name": str,
    "other_column": str,  # for a single column "", with one bin that has no name
    "other_bin": int,
    "other_bin_name": str,
    "real": float,
    "generated": float,
    "holdout": float,
    "distance": float,  # from the real shares to the generated ones
    "holdout_distance": float,
}
_FINE, _COARSE = (10, 30), (4, 10)  # bins for numbers and for categories


@dataclass(frozen=True)
class Columns:
    names: Sequence[str]
    categories: dict[int, tuple[str, ...]]

    def bins(self, real: Weighted, column: int, in_pair: bool) -> Bins:
        categories = self.categories.get(column, ())
        return Bins.of(real.cells[:, column], categories, *(_COARSE if in_pair else _FINE))


def ranked_columns(columns: Columns, real: Weighted, made: Weighted) -> Ints:
    """The features, worst first."""
    excess = []
    for column in range(len(columns.names) - 1):
        bins = {column: columns.bins(real, column, in_pair=False)}
        first, second = _shares(real, bins), _shares(made, bins)
        excess.append(
            _squared(first, second) - _chance(int(np.count_nonzero(first)) - 1, real, made)
        )
    return _worst_first(np.array(excess))


def ranked_pairs(columns: Columns, among: Ints, real: Weighted, made: Weighted) -> Ints:
    """The pairs of the columns `among`, worst first. One product holds every pair's table."""
    bins = {column: columns.bins(real, column, in_pair=True) for column in among.tolist()}
    starts = np.cumsum([0, *map(len, bins.values())])
    first, second = (_all_pairs(rows, bins, starts) for rows in (real, made))
    joint = np.add.reduceat(np.add.reduceat(np.sqrt(first * second), starts[:-1]), starts[:-1], 1)
    free = np.add.reduceat(first.diagonal() > 0, starts[:-1], dtype=int) - 1
    alone = joint.diagonal()
    excess = np.outer(alone, alone) - joint - _chance(np.outer(free, free), real, made)
    pairs = np.triu_indices(len(among), 1)
    return among[np.column_stack(pairs)[_worst_first(excess[pairs])]]


def shares_table(
    columns: Columns, worst: Sequence[Sequence[Sequence[int]]], tables: Sequence[Weighted]
) -> pd.DataFrame:
    """A row for each bin of the `worst` columns and pairs, in real, generated and holdout rows."""
    lines = []
    for rank, chosen in (ranked for kind in worst for ranked in enumerate(kind, 1)):
        bins = {column: columns.bins(tables[0], column, len(chosen) > 1) for column in chosen}
        shares = np.array([_shares(rows, bins) for rows in tables])
        shares = shares.reshape(len(tables), len(bins[chosen[0]]), -1)
        distances = [np.sqrt(_squared(shares[0], other)) for other in shares[1:]]
        axes = [(columns.names[column], own.names()) for column, own in bins.items()]
        (name, texts), (other, other_texts) = [*axes, ("", [""])][:2]
        used, kind = np.nansum(shares, axis=0), "pair" if len(chosen) > 1 else "column"
        lines += [
            (
                kind,
                rank,
                name,
                at,
                texts[i],
                other,
                to,
                other_texts[j],
                *shares[:, i, j],
                *distances,
            )
            for at, i in enumerate(np.flatnonzero(used.any(axis=1)))
            for to, j in enumerate(np.flatnonzero(used.any(axis=0)))
        ]
    kinds = enumerate(SHARES.items())
    return pd.DataFrame({key: np.array([line[i] for line in lines], of) for i, (key, of) in kinds})


def _shares(rows: Weighted, bins: dict[int, Bins]) -> Floats:
    """Of every combination of these columns' bins. NaN if there are no rows."""
    shape = [len(own) for own in bins.values()]
    if not len(rows.cells):
        return np.full(np.prod(shape), np.nan)
    places = [own.places(rows.cells[:, column]) for column, own in bins.items()]
    cells = np.ravel_multi_index(places, shape)
    return np.bincount(cells, rows.weights, np.prod(shape)).astype(float)


def _all_pairs(rows: Weighted, bins: dict[int, Bins], starts: Ints) -> Floats:
    indicators, roots = np.zeros((len(rows.cells), starts[-1])), np.sqrt(rows.weights)
    for start, (column, own) in zip(starts, bins.items(), strict=False):
        indicators[np.arange(len(roots)), start + own.places(rows.cells[:, column])] = roots
    return indicators.T @ indicators


def _squared(first: Floats, second: Floats) -> float:
    return float(((np.sqrt(first) - np.sqrt(second)) ** 2).sum() / 2)


def _chance(freedom: Ints | int, real: Weighted, made: Weighted) -> Floats | float:
    """The mean squared distance between two samples of one source: it is a scaled chi-square."""
    return freedom * (real.noise + made.noise) / 8


def _worst_first(excess: Floats) -> Ints:
    """Rounding keeps ties from depending on the BLAS."""
    return np.argsort(-excess.round(12), kind="stable")
