"""Words that the terminal, the report, the paper's files and a notebook share."""

import math
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synthtrial.base.wording import listed
from synthtrial.config.arms import AMOUNTS, SETTING
from synthtrial.config.catalog.metrics import METRICS

Row = Mapping[Any, Any]

QUESTIONS = {
    "mixed-real": "Does adding generated rows help?",
    "generated-real": "Can generated rows replace the real ones?",
    "mixed-generated": "Does mixing beat generated rows alone?",
    "mixed-control": "Do generated rows beat repeated real ones?",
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
PURPOSES = {"add": "The rows to add:", "replace": "Rows to use in place of yours:"}
_ONE_SIDED = {"no_worse": "no worse", "no_gain": "no gain"}
NOT_ALIKE = "Inconclusive does not mean alike"
SAMPLED = "~ marks a p-value that was sampled, and is not exact."


def verdict(row: Row) -> str:
    """The verdict, with what the one-sided margin tests add to it."""
    found = row["verdict"]
    if (found == "worse" and row["no_worse"]) or (found == "better" and row["no_gain"]):
        return f"{found}, within margin"
    added = [words for key, words in _ONE_SIDED.items() if row[key] and found == "inconclusive"]
    return ", ".join([found, *added[:1]])


def on_rows(row: Row) -> str:
    if row["verdict"] == "failed":
        return "failed"
    if not row["significant_on_dataset"]:
        return "unclear"
    return "ahead" if row["difference"] * METRICS[row["metric"]].sign > 0 else "behind"


def deciding(rows: Iterable[Row]) -> list[Row]:
    """The rows of the first metric."""
    return [row for row in rows if row["decides"]]


def points(value: float, metric: str) -> str:
    """A gain in hundredths, but as it is for a loss that has no upper end."""
    if not math.isfinite(METRICS[metric].span):
        return f"{value:+.3f}"
    return f"{100 * value:+.{2 if 0 < abs(value) < 0.00095 else 1}f}"


def gain(row: Row) -> tuple[float, float, float]:
    """A comparison's difference and the ends of its interval, turned so that more is better."""
    sign = METRICS[row["metric"]].sign
    low, high = (sign * row[end] for end in ("ci_low", "ci_high")[::sign])
    return sign * row["difference"], low, high


def metric_names(rows: Iterable[Row]) -> str:
    """Under `metric: auto`, datasets can differ in their metric."""
    return listed(dict.fromkeys(metric_name(row["metric"]) for row in rows), "or")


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
    return [column for column in SETTING if len({row.get(column) for row in rows}) > 1]


def by_scope(rows: Iterable[Row]) -> dict[tuple[str, str, float], list[Row]]:
    """By dataset, classifier and share of the real rows."""
    groups: dict[tuple[str, str, float], list[Row]] = {}
    for row in rows:
        groups.setdefault((row["dataset"], row["classifier"], row["real_fraction"]), []).append(row)
    return groups


def setting_name(row: Row, columns: Iterable[str] = SETTING) -> str:
    return ", ".join(_part(column, row[column]) for column in columns)


def _part(column: str, value: Any) -> str:
    if column == "per_class":
        if "+" in value:
            return f"{sum(map(int, value.split('+'))):,} rows"
        return AMOUNTS.get(value) or f"{int(value):,} per class"
    return f"{100 * value:g}% real" if column == "real_fraction" else value


def generate_command(answer: Row) -> str:
    """What makes an answer's generated rows, from the config that is stored in `results/`."""
    dataset, generator = answer["dataset"], answer["generator"]
    flags = {"dataset": dataset, "generator": generator, "per-class": answer["per_class"]}
    words = [word for flag, value in flags.items() for word in (f"--{flag}", value)]
    return shlex.join(
        ["synthtrial", "generate", "results", *words, "-o", f"{dataset}-{generator}.csv"]
    )
