"""The comparisons as plain text, for the end of a run."""

from collections.abc import Sequence
from textwrap import indent

import pandas as pd

from synthtrial.base.wording import aligned, level, wrapped
from synthtrial.config.arms import COMPARISONS
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import QUESTIONS, Row


def summary(
    comparisons: pd.DataFrame,
    notes: pd.DataFrame,
    alpha: float,
    margin: float,
    across: pd.DataFrame | None = None,
) -> str:
    rows = comparisons.to_dict("records")
    swept = phrases.swept_columns(rows)
    general = phrases.families([] if across is None else across.to_dict("records"))
    parts = []
    for name, family in phrases.families(rows).items():
        title = f"{QUESTIONS[name]} ({name}, {family[0]['metric']})"
        lines = [title, _table(family, swept, alpha), *_in_general(general.get(name, []), swept)]
        parts.append("\n".join(lines))
    parts.append(_legend(rows, margin))
    if len(notes):
        lines = [
            f"{name}: {text}" for name, text in zip(notes["dataset"], notes["text"], strict=True)
        ]
        parts.append("\n".join(wrapped(line) for line in lines))
    return "\n\n".join(parts) + "\n"


def _table(family: Sequence[Row], swept: Sequence[str], alpha: float) -> str:
    first, second = COMPARISONS[family[0]["comparison"]]
    balanced = any(map(phrases.shows_balanced, family))
    header = ["dataset", *swept, first, second, "difference", f"{level(alpha)} interval"]
    header += ["on new data", "on these rows", *(["balanced accuracy"] if balanced else [])]
    lines = [header]
    for row in family:
        cells = [str(row[column]) for column in ("dataset", *swept)]
        cells += [f"{row['mean_a']:.3f}", f"{row['mean_b']:.3f}", f"{row['difference']:+.4f}"]
        cells += [f"{row['ci_low']:+.3f} to {row['ci_high']:+.3f}", _verdict(row), _on_rows(row)]
        if balanced:
            cells.append(phrases.balanced(row) if row["rebalanced"] else "")
        lines.append(cells)
    return indent(aligned(lines, "<"), "  ")


def _verdict(row: Row) -> str:
    verdict = phrases.verdict(row)
    if verdict == "inconclusive" and pd.notna(row["trials_needed"]):
        return f"inconclusive ({row['trials_needed']:.0f})"
    return verdict


def _on_rows(row: Row) -> str:
    q = "q<0.001" if row["q_exact"] < 0.001 else f"q={row['q_exact']:.3f}"
    return f"{phrases.on_rows(row)} {q}{'' if row['exact'] else '~'}"


def _in_general(rows: Sequence[Row], swept: Sequence[str]) -> list[str]:
    lines = []
    for row in rows:
        if row["datasets"] > 1:
            setting = "".join(f", {column} {row[column]}" for column in swept)
            verdict = f"{row['verdict']} (Wilcoxon q={row['q_wilcoxon']:.3g})"
            lines.append(wrapped(f"  Across datasets{setting}: {row['note'] or verdict}"))
    return lines


def _legend(rows: Sequence[Row], margin: float) -> str:
    lines = [
        f"On new data: {phrases.on_new_data(margin)} {phrases.NOT_ALIKE}: a number in brackets is "
        "about how many trials could settle it; without one it takes more real rows.",
        f"On these rows: {phrases.ON_THESE_ROWS}",
    ]
    if not all(row["exact"] for row in rows):
        lines.append(phrases.SAMPLED)
    return "\n".join(map(wrapped, lines))
