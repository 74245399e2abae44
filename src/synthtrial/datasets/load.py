"""The ways into the data layer: a configured source, several files, arrays, or a plain table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.design import Design
from synthtrial.config.naming import source_names
from synthtrial.datasets.assemble import assemble, feature_values
from synthtrial.datasets.classes import check_holdout_classes, label_column
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.matching import select_alike
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import as_vector, from_matrix, with_vectors
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.sources import read_source
from synthtrial.datasets.relabelling import check_relabel
from synthtrial.datasets.selection import select
from synthtrial.datasets.units.search import with_holdout, with_units

if TYPE_CHECKING:
    import pandas as pd

# The dataset keys that `compare` takes.
MEMORY_KEYS = ("drop", "keep", "categorical", "relabel", "time", "holdout_source", "independent")
_SHARE: float = Design.model_fields["holdout"].default


def load_dataset(name: str, config: DatasetConfig, share: float = _SHARE) -> Dataset:
    """`share` is the study's `holdout`: the share of the rows that a split by time holds out."""
    with _naming(config, name):
        table = read_source(config)
    return _dataset(name, table, config, share)


def load_together(
    configs: Sequence[DatasetConfig], frames: Sequence[Any] = (), has_holdout: bool = False
) -> tuple[Dataset, Ints]:
    """Files with the same columns as one Dataset, and the index of each row's file.

    The first file names it, and decides which columns are used, which are categorical, and how
    values are spelt. `frames` holds tables in memory, to take the place of the files. With
    `has_holdout` the last one's rows become the fixed holdout: the units are then found among those
    and the first file's, and an overlap of the two is refused.
    """
    sources = []
    for place, config in enumerate(configs):
        with _naming(config, None):
            if config.time is not None or config.holdout_source is not None:
                raise UserError("the holdout is given here. Remove `time` and `holdout_source`.")
            table = from_matrix(frames[place], Style()) if frames else read_source(config)
        sources.append(_Source("", table, config))
    dataset, files = _joined(sources, len(configs) - 1 if has_holdout else None)
    return replace(dataset, name=source_names([configs[0].source])[0]), files


def dataset_from_memory(
    name: str, X: Any, y: Any, groups: Any = None, *, share: float = _SHARE, **keys: Any
) -> Dataset:
    """`y`, `groups` and the key `time` each hold one value a row, or name a column of `X`.

    `keys` are the `MEMORY_KEYS`, and `share` is as in `load_dataset`. `holdout_source` is a path,
    a DataFrame that has the label's column, or a pair of features and labels.
    """
    holdout, held = keys.pop("holdout_source", None), None
    with _naming(None, name):
        vectors = {"label": y, "group": groups, "time": keys.pop("time", None)}
        table, columns = _with_columns(X, vectors)
        path = fspath(holdout) if isinstance(holdout, str | PathLike) else "holdout_source"
        config = checked_config(
            source="", holdout_source=None if holdout is None else path, **keys, **columns
        )
        if isinstance(holdout, tuple | list) and len(holdout) == 2:
            held, own = _with_columns(holdout[0], {"label": holdout[1]})
            label = table.names[label_column(table, config)]
            held = replace(held, names=[label if n == own["label"] else n for n in held.names])
        elif holdout is not None and not isinstance(holdout, str | PathLike):
            held = from_matrix(holdout, Style())
    return _dataset(name, table, config, share, held)


def read_frame(path: str | PathLike[str], **reading: Any) -> "pd.DataFrame":
    """Any tabular file, typed, with all its columns but the empty ones that have no name.

    A column with a word among its numbers comes back as text, for the caller to judge.
    """
    from synthtrial.datasets.reading.plain_frame import as_frame

    config = checked_config(source=str(path), **reading)
    with _naming(config, None):
        return as_frame(read_source(config))


def checked_config(**keys: Any) -> DatasetConfig:
    """A dataset's config from flags or arguments, with a mistake as a UserError."""
    try:
        return DatasetConfig(**keys)
    except ValidationError as error:
        problem = error.errors()[0]
        key = "".join(f"`{part}`: " for part in problem["loc"][:1])
        raise UserError(key + problem["msg"].removeprefix("Value error, ")) from None


class _Source(NamedTuple):
    name: str
    table: Table
    config: DatasetConfig


def _dataset(
    name: str, table: Table, config: DatasetConfig, share: float, held: Table | None = None
) -> Dataset:
    """`held` is the table of `holdout_source`, if that is in memory."""
    if config.holdout_source is None:
        return _joined([_Source(name, table, config)], None, share)[0]
    other = config.model_copy(update={"source": config.holdout_source, "checksum": None})
    with _naming(other, name):
        sources = [_Source(name, table, config), _Source(name, held or read_source(other), other)]
    dataset, files = _joined(sources, 1)
    with _naming(other, name):
        check_holdout_classes(dataset.classes, dataset.labels, files == 1)
    return dataset


def _joined(
    sources: list[_Source], holdout: int | None, share: float | None = None
) -> tuple[Dataset, Ints]:
    """The source at `holdout` is held out. A lone source with a `share` gets its split chosen."""
    (name, table, config), *others = sources
    with _naming(config, name):
        if others and holdout is None:
            config = config.model_copy(update={"independent": True})
        first, columns, left_out = select(table, config)
        categorical = {place for place, column in enumerate(first.features) if column in columns}
        parts, blocks = [first], [feature_values(first, categorical)]
    for other in others:
        with _naming(other.config, other.name):
            parts.append(select_alike(other.table, other.config, first, categorical))
            blocks.append(feature_values(parts[-1], categorical))
        title = Path(other.config.source).name
        other.table.notes = [f"{title}: {note}" for note in other.table.notes]
    files = np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts])
    with _naming(config, name):
        check_relabel(config.relabel, [source.table for source in sources])
        dataset = assemble(name, parts, blocks, categorical, left_out)
        if holdout is not None:
            title = f'"{Path(sources[holdout].config.source).name}"'
            rows = np.flatnonzero(files == holdout)
            dataset = with_holdout(dataset, first, config.independent, rows, title)
        elif share is not None:
            dataset = with_units(dataset, first, config.independent, share)
    return dataset, files


def _with_columns(X: Any, vectors: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """`X` with the vectors that came apart from it, and the column of each key."""
    table, columns = from_matrix(X, Style()), {}
    for key, given in vectors.items():
        title = getattr(given, "name", None)
        title = title if isinstance(title, str) else key
        if given is None or isinstance(given, str | int):
            columns[key] = given
        elif title in table.positions and _is_column(X, title, given):
            columns[key] = title
        else:
            _check_order(X, given, key)
            table = with_vectors(table, {title: as_vector(given, title)}, Style())
            columns[key] = table.names[-1]
    return table, columns


def _is_column(X: Any, title: str, given: Any) -> bool:
    return hasattr(X, "iloc") and hasattr(given, "equals") and given.equals(X.get(title))


def _check_order(X: Any, given: Any, key: str) -> None:
    """Rows are paired by position, which is wrong if pandas objects hold them in other orders."""
    if not (hasattr(X, "iloc") and hasattr(given, "iloc")) or X.index.equals(given.index):
        return
    if len(X) == len(given) and X.index.isin(given.index).all():
        raise UserError(
            f"the features and the {key} have the same index in different orders. "
            "Align them with .loc, or pass .to_numpy() to pair them by position."
        )


@contextmanager
def _naming(config: DatasetConfig | None, name: str | None) -> Iterator[None]:
    """Put the source and the dataset before the message of any error within."""
    where = f'dataset "{name}"' if name else ""
    if config is not None and config.source:
        where = f"{config.source} ({where})" if where else config.source
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    except MemoryError:
        raise UserError(f"{where}: does not fit in memory. Use fewer rows or columns.") from None
