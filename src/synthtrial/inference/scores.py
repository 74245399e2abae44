"""Test paired scores that were made elsewhere: a row for each trial, a column for each model."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.datasets.column_kinds import ID_NAME
from synthtrial.datasets.column_names import find_position
from synthtrial.inference.multiplicity import adjusted
from synthtrial.inference.sign_flip import sign_flip_test
from synthtrial.inference.student import corrected_t, paired_differences
from synthtrial.inference.verdicts import verdicts

_COUNTERS = (
    *("trial", "fold", "split", "repeat", "repetition", "run", "iteration", "iter", "epoch"),
    *("seed", "id", "index", "column 1"),
)
# A score may be a loss, so neither side is called better.
_WITHOUT_DIRECTION = {"better": "higher", "worse": "lower", "failed": "unknown"}
_SHORTEST_COUNT = 4
_SET_NAME = re.compile(r"(?i)(data[ _]?set|data|task|problem|study|site)([ _]?(no|nr|num|number))?")
_SIZES = ("n_train", "n_holdout")


def compare_scores(
    frame: pd.DataFrame,
    *,
    a: Sequence[str] = (),
    b: str | None = None,
    by: Sequence[str] = (),
    holdout: float | None = None,
    alpha: float,
    correction: str,
) -> pd.DataFrame:
    """Each column of `a` minus `b`, for each value of `by`. All rows returned are one family.

    The corrected t and the verdict need `holdout`, or the columns n_train and n_holdout.
    """
    keys = [_column(frame, name, "--by") for name in by] or _named(frame, "dataset")
    firsts, second = _score_columns(frame, a, b, keys)
    scores = {name: _numbers(frame, name) for name in (*firsts, second)}
    sizes = [_numbers(frame, name) for size in _SIZES for name in _named(frame, size)]
    if any((size <= 0).any() for size in sizes):
        raise UserError("n_train and n_holdout must be positive counts of rows.")
    parts = _parts(frame, keys)
    _refuse_merged_studies(frame, keys, list(scores), len(parts))
    records = []
    for name, rows in parts.items():
        ratio, rows_seen = np.nan, 0.0
        if len(sizes) == 2:
            ratio, rows_seen = sizes[1][rows].sum() / sizes[0][rows].sum(), sizes[1][rows].max()
        if holdout is not None:
            ratio = holdout / (1 - holdout)
        for first in firsts:
            tests = _tests(scores[first][rows], scores[second][rows], ratio, rows_seen, alpha)
            records.append({"dataset": name, "a": first, "b": second, **tests})
    table = pd.DataFrame(records)
    for test in ("exact", "corrected_t"):
        table[f"q_{test}"] = adjusted(table[f"p_{test}"].to_numpy(), correction)
    found = verdicts(table["q_corrected_t"], table["difference"], alpha)
    table["verdict"] = [_WITHOUT_DIRECTION.get(verdict, verdict) for verdict in found.tolist()]
    return table if keys else table.drop(columns="dataset")


def _tests(a: Floats, b: Floats, ratio: float, rows_seen: float, alpha: float) -> dict[str, Any]:
    differences = paired_differences(a, b)
    exact = sign_flip_test(differences)
    # The rule of three speaks of shares of rows, and says nothing on any other scale.
    shares = min(a.min(), b.min()) >= 0 and max(a.max(), b.max()) <= 1
    with np.errstate(divide="ignore"):
        estimate = corrected_t(differences, ratio, np.asarray(rows_seen * shares))
    half_width = float(estimate.half_width(alpha))
    return {
        "trials": len(a),
        "mean_a": a.mean(),
        "mean_b": b.mean(),
        "difference": differences.mean(),
        "ci_low": differences.mean() - half_width,
        "ci_high": differences.mean() + half_width,
        "p_exact": exact.p_value,
        "log10_p_exact": exact.log10_p,
        "exact": exact.exact,
        "p_corrected_t": float(estimate.p_different()),
    }


def _score_columns(
    frame: pd.DataFrame, a: Sequence[str], b: str | None, keys: list[str]
) -> tuple[list[str], str]:
    firsts = list(dict.fromkeys(_column(frame, name, "--a") for name in a))
    second = [] if b is None else [_column(frame, b, "--b")]
    if second and second[0] in firsts:
        raise UserError(f'"{second[0]}" is on both sides. Give --a and --b different columns.')
    taken = [*keys, *firsts, *second, *_named(frame, *_COUNTERS, *_SIZES)]
    free = [name for name in frame if name not in taken and _mostly_numbers(frame[name])]
    free = [name for name in free if not (_is_counter(frame[name]) or _names_sets(frame[name]))]
    if second and (firsts or free):
        return firsts or free, second[0]
    if firsts and len(free) == 1:
        return firsts, free[0]
    if not firsts and len(free) == 2:
        return free[:1], free[1]
    raise UserError(
        "cannot tell which two columns of scores to compare. Name them with --a and --b. "
        f"The columns are {listing(frame.columns, 20)}."
    )


def _parts(frame: pd.DataFrame, keys: list[str]) -> dict[str, list[int]]:
    for key in keys:
        _refuse_gaps(frame, key, frame[key].isna().to_numpy())
    parts: dict[str, list[int]] = {}
    for row, cells in enumerate(frame[keys].to_numpy(object)):
        name = ", ".join(cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells)
        parts.setdefault(name, []).append(row)
    for name, rows in (parts or {"": []}).items():
        if len(rows) < 2:
            owner = f'"{name}"' if keys else "the table"
            raise UserError(f"a test needs two trials or more, and {owner} has {len(rows)}.")
    return parts


def _named(frame: pd.DataFrame, *names: str) -> list[str]:
    return [column for column in frame if column.casefold() in names]


def _is_counter(column: pd.Series) -> bool:
    """Whether it counts 0, 1, 2 or 1, 2, 3 and so on, perhaps anew for each dataset."""
    if (
        column.dtype.kind != "i"
        or column.nunique() < _SHORTEST_COUNT
        or column.iloc[0] not in (0, 1)
    ):
        return False
    return bool(((column.diff() == 1) | (column == column.iloc[0])).all())


def _names_sets(column: pd.Series) -> bool:
    """Whether it holds numbers that name datasets, and are no scores."""
    is_named = _SET_NAME.fullmatch(str(column.name)) or ID_NAME.fullmatch(str(column.name))
    return column.dtype.kind == "i" and bool(is_named)


def _mostly_numbers(column: pd.Series) -> bool:
    return 2 * pd.to_numeric(column, errors="coerce").count() >= max(column.count(), 1)


def _numbers(frame: pd.DataFrame, name: str) -> Floats:
    values = pd.to_numeric(frame[name], errors="coerce").to_numpy(float)
    _refuse_gaps(frame, name, ~np.isfinite(values))
    return values


def _refuse_gaps(frame: pd.DataFrame, name: str, bad: Any) -> None:
    if bad.any():
        cell = frame[name].iloc[bad.argmax()]
        problem = (
            "is empty or NaN" if pd.isna(cell) else f'holds "{cell}", which is not a finite number,'
        )
        raise UserError(
            f'column "{name}" {problem} in data row {bad.argmax() + 1}. Mend or remove that row.'
        )


def _refuse_merged_studies(
    frame: pd.DataFrame, keys: list[str], scores: list[str], parts: int
) -> None:
    """Pooling several datasets' trials as one would understate the error."""
    explained = [*keys, *_named(frame, *_COUNTERS)]
    for name in frame.columns.difference([*explained, *scores]):
        if frame[name].dtype.kind in "if" and (
            _is_counter(frame[name]) or not _names_sets(frame[name])
        ):
            continue
        finer = frame[[*keys, name]].dropna().value_counts()
        if len(finer) > parts and finer.min() > 1:
            raise UserError(
                f'column "{name}" splits the rows into several sets of trials. Add it to --by to '
                "test each set, or remove the column to pool them."
            )


def _column(frame: pd.DataFrame, name: str, flag: str) -> str:
    return frame.columns[find_position(name, list(frame.columns), flag)]
