"""Match a further table to the first: its columns, and how it spells labels and categories."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing, shortened
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets import leaks
from synthtrial.datasets.classes import label_column
from synthtrial.datasets.column_names import position_of
from synthtrial.datasets.labels import by_likeness, coded, likeness
from synthtrial.datasets.reading.cells import respell
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.relabelling import rename_classes
from synthtrial.datasets.selection import Selection, labelled_rows

_TRUTH = dict.fromkeys(["1", "t", "y", "yes", "wahr", "vrai"], True)
_TRUTH |= dict.fromkeys(["0", "f", "n", "no", "falsch", "faux"], False)


def select_alike(
    table: Table, config: DatasetConfig, model: Selection, categorical: Collection[int]
) -> Selection:
    """The same columns as in `model`, whose features at the `categorical` places are categories."""
    names = model.table.names
    places = _places(table, names)
    label = places.get(model.label)
    if label is None or "," in str(config.label):
        label = label_column(table, config)
    if absent := [names[column] for column in model.features if column not in places]:
        raise UserError(
            f"lacks {listing(absent)}, which the first file has. It has {listing(table.names)}. "
            "Give both the same columns, or use `drop`."
        )
    rename_classes(table, label, config.relabel)
    _spell_alike(table, label, model.table, model.label)
    rows, labels, _ = labelled_rows(table, label)
    if not rows.size:
        raise UserError(f'the label "{table.names[label]}" has no values. Check `label`.')
    extra = set(range(len(table.names))) - set(places.values())
    extra -= {label, *(position_of(column, table.names) for column in config.drop)}
    if extra and not config.features:
        extra -= set(leaks.suspects(table, table.values[rows], labels))
        if extra:
            raise UserError(
                f"has {listing(table.names[column] for column in sorted(extra))}, which the first "
                "file lacks. Give both the same columns, or set `features`."
            )
    for place, column in enumerate(model.features):
        if place in categorical:
            _check_categories(table, places[column], model.table, column)
        elif places[column] in table.words:
            _spell_alike(table, places[column], model.table, column)
    group = None if model.group is None else places.get(model.group)
    return Selection(table, rows, label, group, [places[column] for column in model.features])


def _places(table: Table, names: list[str]) -> dict[int, int]:
    """For each of `names` that the table has, as it is or as R rewrites it, the table's column."""
    places = {at: table.positions[name] for at, name in enumerate(names) if name in table.positions}
    taken = set(places.values())
    ours = {at: _as_in_r(name) for at, name in enumerate(names) if at not in places}
    theirs = {at: _as_in_r(name) for at, name in enumerate(table.names) if at not in taken}
    counts, by_key = Counter(ours.values()), {key: at for at, key in theirs.items()}
    doubled = {key for key, count in Counter(theirs.values()).items() if count > 1}
    matched = {
        at: by_key[key]
        for at, key in ours.items()
        if key in by_key and counts[key] == 1 and key not in doubled
    }
    if matched:
        pairs = (f'"{table.names[column]}" as "{names[at]}"' for at, column in matched.items())
        table.notes.append(f"Names that R rewrote are matched: {shortened(pairs, most=6)}.")
    return places | matched


def _as_in_r(name: str) -> str:
    """R's `make.names`."""
    return re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}")


def _spell_alike(table: Table, column: int, first: Table, own: int) -> tuple[set[str], set[str]]:
    """Give the column the first table's spelling. Returns its values, and the first table's."""
    known, given = (set(coded(*t.texts(c))[1]) for t, c in [(first, own), (table, column)])
    # A table that has both "hid" and "hId" tells them apart, unless only a full stop parts them.
    alike = by_likeness(known)
    renamed = {
        name: twins[0]
        for name in sorted(given - known)
        if len(twins := alike.get(likeness(name), [])) == 1
        and (twins[0] not in given or twins[0].rstrip(".") == name.rstrip("."))
    }
    truths = {_truth(name): name for name in known}
    if None not in {*truths, *map(_truth, given)} and len(truths) == len(known):
        renamed = {n: truths[_truth(n)] for n in sorted(given - known) if _truth(n) in truths}
    if renamed:
        respell(table, column, renamed)
        pairs = shortened((f'"{old}" as "{new}"' for old, new in renamed.items()), most=6)
        table.notes.append(f'Column "{table.names[column]}" is read with {pairs}.')
    return {renamed.get(name, name) for name in given}, known


def _truth(name: str) -> bool | None:
    return _TRUTH.get(likeness(name).lower())


def _check_categories(table: Table, column: int, first: Table, own: int) -> None:
    given, known = _spell_alike(table, column, first, own)
    name = table.names[column]
    if given and not given & known:
        raise UserError(
            f'column "{name}" holds {listing(sorted(given))}, but in the first file '
            f"{listing(sorted(known))}. Code both alike, or use `drop`."
        )
    codes, texts = table.texts(column)
    is_new = np.array([text not in known for text in texts] + [False])[codes]
    if is_new.mean() > 0.5:
        table.notes.append(
            f'In "{name}", most rows have a category that the first file lacks: '
            f"{listing(sorted(given - known))}."
        )
