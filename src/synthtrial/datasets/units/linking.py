"""Units as the connected parts of links between rows."""

import numpy as np

from synthtrial.base.arrays import Floats, Ints

_ROUNDS = 24


def numbered(keys: Ints) -> Ints:
    """Equal keys get one number. Numbers count from 0, in the order of the rows."""
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def linked(units: Ints, left: Ints, right: Ints) -> Ints:
    """`units`, once the unit of each row in `left` is joined to that of its row in `right`."""
    roots, left, right = np.arange(units.max() + 1), units[left], units[right]
    while (apart := left != right).any():
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while ((above := roots[roots]) != roots).any():
            roots = above
        left, right = roots[left], roots[right]
    return (np.cumsum(roots == np.arange(len(roots))) - 1)[roots][units]


def linked_up_to(most: int, units: Ints, left: Ints, right: Ints, lengths: Floats) -> Ints:
    """As `linked`, but short links go first, and none makes a unit of over `most` rows.

    Otherwise a few stray links would chain many units into one.
    """
    rounds = [np.arange(len(left))]
    for taken in rounds:
        larger = linked(units, left[taken], right[taken])
        too_large = np.bincount(larger)[larger[left[taken]]] > most
        fitting, rest = taken[~too_large], taken[too_large]
        units = linked(units, left[fitting], right[fitting]) if len(rest) else larger
        if len(rounds) == 1 and len(rest):
            rounds += np.array_split(rest[np.argsort(lengths[rest], stable=True)], _ROUNDS)
    return units


def joined(units: Ints, others: Ints) -> Ints:
    """The finest units that part neither of these."""
    return linked(units, np.arange(len(others)), first_rows(others)[others])


def first_rows(units: Ints) -> Ints:
    first = np.full(units.max() + 1, len(units))
    np.minimum.at(first, units, np.arange(len(units)))
    return first


def rows_in_company(units: Ints) -> int:
    sizes = np.bincount(units)
    return int(sizes[sizes > 1].sum())
