"""Words that the terminal, the report, the paper's files and a notebook share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synthtrial.config.arms import SETTING
from synthtrial.config.catalog.metrics import METRICS

Row = Mapping[Any, Any]

QUESTIONS = {
    "mixed-real": "Does adding generated rows help?",
    "generated-real": "Can generated rows replace the real ones?",
    "mixed-generated": "Does mixing beat generated rows alone?",
}
CORRECTIONS = {
    "fdr_bh": "Benjamini-Hochberg",
    "fdr_by": "Benjamini-Yekutieli",
    "holm": "Holm",
    "bonferroni": "Bonferroni",
}
ON_THESE_ROWS = (
    "whether the gap is more than the noise of splitting and generating (exact sign-flip test, "
    "adjusted). It says nothing about new data."
)
NOT_ALIKE = "Inconclusive does not mean alike"
SAMPLED = "~ marks a p-value that was sampled, and is not exact."

_AMOUNTS = {"real": "as many as real", "balance": "to balance"}


def on_new_data(margin: float) -> str:
    return (
        "the verdict for fresh data from the same source. Equivalent means within "
        f"{margin:g}, and no worse means losing less than that."
    )


def verdict(row: Row) -> str:
    """The verdict, with what the one-sided margin test adds to it."""
    if row["no_worse"] and row["verdict"] == "worse":
        return "worse, within margin"
    if row["no_worse"] and row["verdict"] == "inconclusive":
        return "inconclusive, no worse"
    return row["verdict"]


def on_rows(row: Row) -> str:
    if not row["significant_on_dataset"]:
        return "unclear"
    return "ahead" if row["difference"] > 0 else "behind"


def shows_balanced(row: Row) -> bool:
    """Whether rebalancing alone could explain this row, so that balanced accuracy belongs by it."""
    return row["metric"] == "accuracy" and row["rebalanced"]


def balanced(row: Row) -> str:
    return f"{row['balanced_a']:.3f} v {row['balanced_b']:.3f}"


def metric_name(metric: str) -> str:
    return METRICS[metric].title


def families(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each comparison that has any, in the order of the questions."""
    found = grouped(rows, "comparison")
    return {name: found[name] for name in QUESTIONS if name in found}


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def swept_columns(rows: Sequence[Row]) -> list[str]:
    return [column for column in SETTING if any(row[column] != rows[0][column] for row in rows)]


def setting_name(row: Row, columns: Iterable[str] = SETTING) -> str:
    return ", ".join(_part(column, row[column]) for column in columns)


def _part(column: str, value: Any) -> str:
    if column == "per_class":
        return _AMOUNTS.get(value) or f"{int(value):,} per class"
    return f"{100 * value:g}% real" if column == "real_fraction" else value
