"""Give each class one name: by `relabel`, and where a label was plainly typed in two ways."""

from collections.abc import Mapping

import numpy as np

from synthtrial.base.errors import UserError, suggest
from synthtrial.base.wording import listing
from synthtrial.datasets.labels import by_likeness, coded, spelling
from synthtrial.datasets.reading.cells import respell
from synthtrial.datasets.reading.raw_table import Table

_RARE = 0.1


def settle_labels(table: Table, column: int, relabel: Mapping[str, str], declared: bool) -> None:
    """`declared` says that the user listed the label under `categorical`, as it is."""
    renamed = rename_classes(table, column, relabel)
    if declared or column not in table.words:
        return
    codes, classes = coded(*table.texts(column))
    settled = {*renamed, *renamed.values()}
    dotted = {
        name: bare
        for name in classes
        if name.endswith(".") and (bare := name.rstrip(". ")) in classes and name not in settled
    }
    if dotted:
        respell(table, column, dotted)
        table.notes.append(
            f"Labels with and without a final full stop are one class: {listing(dotted.values())}."
        )
        codes, classes = coded(*table.texts(column))
    sizes = dict(zip(classes, np.bincount(codes + 1)[1:].tolist(), strict=True))
    for twins in by_likeness(classes).values():
        if len(twins) > 1 and not settled & {*twins} and _is_retyped(twins, sizes):
            rare, *_, common = sorted(twins, key=sizes.__getitem__)
            raise UserError(
                f'the labels "{common}" ({sizes[common]:,} rows) and "{rare}" ({sizes[rare]:,}) '
                f'look like one class. Merge them with `relabel: {{"{rare}": "{common}"}}`, or '
                "list the label under `categorical` if they are two."
            )


def rename_classes(table: Table, column: int, relabel: Mapping[str, str]) -> dict[str, str]:
    """Apply `relabel`, and return it as the classes are spelt."""
    renamed = {str(spelling(old)): str(spelling(new)) for old, new in relabel.items()}
    if renamed:
        table.relabelled = {*coded(*table.texts(column))[1]}
        respell(table, column, renamed)
    return renamed


def check_relabel(relabel: Mapping[str, str], tables: list[Table]) -> None:
    """Each old name must be a class of some table."""
    known = sorted({name for table in tables for name in table.relabelled})
    for old in relabel:
        if spelling(old) not in known:
            hint = suggest(old, known) or f" The classes are {listing(known)}."
            raise UserError(f'`relabel` names "{old}", which is no class.{hint}')


def _is_retyped(twins: list[str], sizes: dict[str, int]) -> bool:
    """Whether one is rare, or all are in a usual case. "hid" and "hId" are neither."""
    counts = [sizes[name] for name in twins]
    usual = all(n in (n.lower(), n.upper(), n.title(), n.capitalize()) for n in twins)
    return usual or min(counts) < _RARE * max(counts)
