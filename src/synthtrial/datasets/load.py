"""The ways into the data layer: a configured source, several files, arrays, or a plain table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.design import Design
from synthtrial.datasets.assemble import assemble, feature_values
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import as_vector, from_matrix, with_vectors
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.sources import read_source
from synthtrial.datasets.selection import Selection, select, select_alike

if TYPE_CHECKING:
    import pandas as pd

# The dataset keys that `compare` takes.
MEMORY_KEYS = ("drop", "keep", "categorical", "relabel", "time", "holdout_source", "independent")
_SHARE: float = Design.model_fields["holdout"].default


def load_dataset(name: str, config: DatasetConfig, share: float = _SHARE) -> Dataset:
    """`share` is the study's `holdout`: the share of the rows that a split by time holds out."""
    with _naming(config, name):
        return _dataset(name, read_source(config), config)


def load_together(
    configs: dict[str, DatasetConfig], frames: Mapping[str, Any] | None = None
) -> tuple[Dataset, Ints]:
    """Files with the same columns as one Dataset, and the index of each row's file.

    The first file decides which columns are used, and which are categorical. `frames` holds
    tables in memory, by the same names, to take the place of the files.
    """

    def read(name: str) -> Table:
        return from_matrix(frames[name], Style()) if frames else read_source(configs[name])

    (name, config), *others = configs.items()
    with _naming(config, name):
        first, categorical, left_out = _selected(read(name), config)
        parts, blocks = [first], [feature_values(first, categorical)]
    for other_name, other in others:
        with _naming(other, other_name):
            table = read(other_name)
            parts.append(select_alike(table, other, first))
            blocks.append(feature_values(parts[-1], categorical))
            table.notes = [f"{Path(other.source).name}: {note}" for note in table.notes]
    with _naming(config, name):
        dataset = assemble(name, parts, blocks, categorical, left_out)
    return dataset, np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts])


def dataset_from_memory(
    name: str,
    X: Any,
    y: Any,
    groups: Any = None,
    *,
    share: float = _SHARE,
    **keys: Any,
) -> Dataset:
    """`y` and `groups` each hold one value a row, or name a column of `X`.

    `keys` are the `MEMORY_KEYS`, and `share` is as in `load_dataset`.
    """
    with _naming(None, name):
        table = from_matrix(X, Style())
        columns: dict[str, str | None] = {}
        for key, given in [("label", y), ("group", groups)]:
            title = getattr(given, "name", None)
            title = title if isinstance(title, str) else key
            if given is None or isinstance(given, str):
                columns[key] = given
            elif title in table.positions and _is_column(X, title, given):
                columns[key] = title
            else:
                _check_order(X, given, key)
                table = with_vectors(table, {title: as_vector(given, title)}, Style())
                columns[key] = table.names[-1]
        config = checked_config(source="", **keys, **columns)
        return _dataset(name, table, config)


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


def _selected(table: Table, config: DatasetConfig) -> tuple[Selection, set[int], dict[str, str]]:
    """As `select`, but with the categorical columns counted among the features."""
    part, categorical, left_out = select(table, config)
    places = {place for place, column in enumerate(part.features) if column in categorical}
    return part, places, left_out


def _dataset(name: str, table: Table, config: DatasetConfig) -> Dataset:
    part, categorical, left_out = _selected(table, config)
    return assemble(name, [part], [feature_values(part, categorical)], categorical, left_out)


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
    if config is not None:
        where = f"{config.source} ({where})" if where else config.source
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    except MemoryError:
        raise UserError(f"{where}: does not fit in memory. Use fewer rows or columns.") from None
