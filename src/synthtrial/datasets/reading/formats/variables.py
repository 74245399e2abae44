"""Choose the features and the label among the named variables of a .mat or .npz file."""

from typing import Any

from synthtrial.base.errors import UserError, suggest
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.in_memory import with_vectors
from synthtrial.datasets.reading.formats.shapes import as_rows, is_matrix, size_text, vector_of
from synthtrial.datasets.reading.raw_table import Table, beside


def from_variables(variables: dict[str, Any], config: DatasetConfig, matlab: bool) -> Table:
    """A variable is an array, or a Table whose columns the config's keys may name instead."""
    style = Style(config.decimal, config.missing)
    tables = [name for name, value in variables.items() if isinstance(value, Table)]
    vectors = {
        name: vector
        for name, value in variables.items()
        if (vector := vector_of(value, matlab, name == config.label)) is not None
    }
    listed = [str(name) for name in config.features if name in variables]
    label = str(config.label) if config.label in vectors else None
    if any(name in tables for name in listed) or (tables and not listed and not label):
        names = listed or tables
        if len(names) > 1:
            raise UserError(f"has the tables {listing(tables)}. Name one in `features`.")
    else:
        _check_names(variables, label, bool(listed), config)
        names = listed or [name for name, value in variables.items() if is_matrix(value)]
        if not names:
            label = label or _label_among_vectors(vectors, config)
            names = _vectors_beside(variables, vectors, label, config)
        else:
            if config.label is None:
                label = _default_label(vectors, [variables[name] for name in names], config)
            if not listed:
                names = [_default_features(variables, names, label, vectors)]
    rows = len(vectors[label]) if label else None
    table = beside([as_rows(n, variables[n], rows, config.transpose, matlab, style) for n in names])
    table.chosen = bool(listed)
    if apart := [str(name) for name in (config.group, config.time, label) if name in vectors]:
        table = with_vectors(table, {name: vectors[name] for name in apart}, style)
    if label:
        table.label = len(table.names) - 1
    return table


def _check_names(
    variables: dict[str, Any], label: str | None, listed: bool, config: DatasetConfig
) -> None:
    """Refuse a key that names no variable, unless it is a position in the matrix."""
    given = [("features", name) for name in config.features]
    given += [("label", config.label)] if config.label and not label else []
    for key, name in given:
        if name in variables and key == "label":
            raise UserError(f'"{name}" is no vector of labels, and not one-hot. Set `label`.')
        position = str(name).replace(",", "").replace(" ", "").isdecimal() and not (
            listed and key == "features"
        )
        if name not in variables and not position:
            hint = suggest(name, variables) or _has(variables)
            raise UserError(f'no variable "{name}".{hint} Set `{key}`.')


def _default_label(vectors: dict[str, Any], features: list[Any], config: DatasetConfig) -> str:
    if "label" in vectors:
        return "label"
    fitting = [
        name
        for name, vector in vectors.items()
        if name not in (config.group, config.time, *config.features)
        and any(len(vector) in value.shape for value in features)
        # A vector without a repeat names or scales the rows or columns.
        and len(set(map(str, vector[:1000]))) < len(vector[:1000])
    ]
    if len(fitting) != 1:
        hint = f"Candidates: {listing(fitting)}." if fitting else "No vector fits a matrix."
        raise UserError(f"which variable or column holds the class? {hint} Set `label`.")
    return fitting[0]


def _label_among_vectors(vectors: dict[str, Any], config: DatasetConfig) -> str:
    """In a file with a vector for each feature, the only one that has few values."""
    few = {n: v for n, v in vectors.items() if len(set(map(str, v[:1000]))) <= len(v[:1000]) / 3}
    return _default_label(few, list(few.values()), config)


def _vectors_beside(
    variables: dict[str, Any], vectors: dict[str, Any], label: str, config: DatasetConfig
) -> list[str]:
    """The features of a file without a matrix: every other vector as long as the label."""
    taken, rows = (label, config.group, config.time), len(vectors[label])
    names = [name for name, cells in vectors.items() if name not in taken and len(cells) == rows]
    tables = [name for name, value in variables.items() if isinstance(value, Table)]
    return names if names and not tables else [_default_features(variables, [], label, vectors)]


def _default_features(
    variables: dict[str, Any], matrices: list[str], label: str | None, vectors: dict[str, Any]
) -> str:
    names = [name for name in matrices if name != label]
    names += [name for name, value in variables.items() if isinstance(value, Table) and not names]
    if label and len(names) > 1:
        rows = len(vectors[label])
        names = [name for name in names if rows in getattr(variables[name], "shape", (rows,))]
    if len(names) != 1:
        raise UserError(f"which variable holds the features?{_has(variables)} Set `features`.")
    return names[0]


def _has(variables: dict[str, Any]) -> str:
    sizes = [f'"{name}" ({size_text(value)})' for name, value in variables.items()]
    return f" It has {', '.join(sizes[:12]) or 'no arrays'}."
