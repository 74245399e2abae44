"""Tell whether a class was oversampled by interpolation, as SMOTE and its kin do.

An interpolated row lies on the straight line between two rows of its class. Other rows do that by
chance, but no more often than they lie on a slightly bent line.
"""

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.datasets.sampling import sample
from synthtrial.datasets.units.neighbours import Scale, nearest

_BENDS = np.array([1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.2])  # in radians; rounding bends a line
_NEIGHBOURS = 24
_FEW_COLUMNS = 6
_MOST_COLUMNS = 64
_FEWEST_ROWS = 20
_FEWEST_HITS = 8
_SHARE = 0.08


def interpolated_classes(values: Floats, labels: Ints, rows: Ints, scale: Scale) -> list[int]:
    """The classes in which many of these distinct rows were made from two others."""
    rng = np.random.default_rng(0)
    # Codes and truth values are rounded after interpolation.
    columns = sample(scale.fine, _MOST_COLUMNS, rng)
    sizes = np.bincount(labels[rows])
    classes = np.flatnonzero(sizes >= max(_FEWEST_ROWS, sizes.max() / 10))
    if len(columns) < 2 or len(classes) < 2:
        return []
    if len(columns) < values.shape[1]:
        values = values.take(columns, axis=1)
        scale = Scale(*(trait[columns] for trait in vars(scale).values()))
    probes = int(np.clip(256 // len(classes), 16, 128))
    counts = [
        _straight(values, rows[labels[rows] == label], scale, probes, rng) for label in classes
    ]
    straight, bent = np.array(counts).transpose(1, 0, 2)
    tried = np.minimum(sizes[classes], probes)[:, None]
    # A few columns can follow from each other. But the class that was largest got no new rows.
    chance = np.maximum(
        bent, (straight / tried).min(axis=0) * tried * (len(columns) < _FEW_COLUMNS)
    )
    excess = straight - 2 * chance
    found = excess >= np.maximum(np.maximum(_FEWEST_HITS, _SHARE * tried), 3 * np.sqrt(chance))
    return classes[found.any(axis=1)].tolist()


def _straight(
    values: Floats, rows: Ints, scale: Scale, most: int, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """For each of `_BENDS`, the probes on a line bent by less, and those on one bent by more."""
    probes = sample(np.arange(len(rows)), most, rng)
    found, _ = nearest(scale.points(values, rows), probes, min(_NEIGHBOURS, len(rows) - 1))
    arms = np.nan_to_num((values[rows[found]] - values[rows[probes], None]) / scale.spread)
    lengths = np.linalg.norm(arms, axis=2)
    # On a grid, short steps and steps along few columns line up by themselves.
    blur = np.linalg.norm(scale.step) / np.sqrt(6) / np.maximum(lengths, 1e-100)
    blur[np.count_nonzero(arms, axis=2) < max(2, arms.shape[2] / 4)] = np.inf
    arms /= np.maximum(lengths, 1e-100)[:, :, None]
    first, second = np.triu_indices(arms.shape[1], 1)
    bends = np.arccos(np.clip(-(arms @ arms.transpose(0, 2, 1))[:, first, second], -1, 1))
    blurs = np.maximum(blur[:, first], blur[:, second])
    # Where all rows lie on one line, that line is the shape of the source.
    blurs[np.sin(bends).max(axis=1, where=np.isfinite(blurs), initial=0) < 0.5] = np.inf
    straight, bent = np.zeros((2, len(_BENDS)), dtype=int)
    # In few columns, some pair of neighbours lies at any angle, and only the sharpest lines tell.
    columns = values.shape[1]
    odds = 2 if columns < _FEW_COLUMNS else 1 / 4
    for place, bend in enumerate(_BENDS if columns > 3 else _BENDS[:3]):
        sharp = np.where(blurs < bend, bends, np.inf)
        on, beside = sharp < bend, (2 * bend < sharp) & (sharp < 3 * bend)
        if on.sum() > odds * beside.sum():
            straight[place] = on.any(axis=1).sum()
            bent[place] = (beside.any(axis=1) & ~on.any(axis=1)).sum()
    return straight, bent
