"""A study as plain text, for the end of a run."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import indent

import pandas as pd

from synthtrial.base.wording import aligned, level, p_text, printable, shortened, wrapped
from synthtrial.config.arms import COMPARISONS
from synthtrial.config.design import Design
from synthtrial.report.text import phrases
from synthtrial.report.text.brief import Brief, briefs
from synthtrial.report.text.phrases import QUESTIONS, Row


def summary(
    tables: Mapping[str, pd.DataFrame], design: Design, command: Callable[[Row], str] | None = None
) -> str:
    """The answers, or without a real arm the one comparison that there is, and then the notes.

    `command` gives what makes the generated rows that an answer recommends.
    """
    rows = {name: tables[name].to_dict("records") for name in ("answers", "ranking", "comparisons")}
    comparisons = phrases.deciding(rows["comparisons"])
    if rows["answers"]:
        # Smaller shares of the real rows say nothing about what to do with all of them.
        shown = [
            b
            for b in briefs(rows, design.margin, design.correction)
            if b.real_fraction == max(design.real_fraction)
        ]
        parts = [brief_lines(brief, design, command) for brief in shown]
        parts += [_in_general(tables["across"].to_dict("records"), design)]
        parts += [wrapped(_legend(design))]
    else:
        parts = [_comparison(comparisons, tables["across"].to_dict("records"), design)]
    return "\n\n".join(filter(None, [*parts, _notes(tables["notes"])])) + "\n"


def brief_lines(brief: Brief, design: Design, command: Callable[[Row], str] | None) -> str:
    scope = [brief.classifier] * (len(design.classifiers) > 1)
    scope += [f"{brief.real_fraction:.0%} of the real rows"] * (brief.real_fraction != 1)
    name = f"{brief.dataset} ({', '.join(scope)})" if scope else brief.dataset
    lines = [f"{name}: {brief.recommendation}"]
    for answer in brief.answers:
        lines += [
            f"  {answer.title}: {answer.row['answer']}. {answer.finding}",
            f"    {answer.detail}",
        ]
    used = [answer.row for answer in brief.answers if answer.row["use_generated"]]
    made = f"{phrases.PURPOSES[used[0]['question']]} {command(used[0])}" if used and command else ""
    rows = f"{brief.more_rows} {brief.rows_needed}".strip()
    closing = [text for text in (brief.original, rows, brief.caveat) if text]
    if made and len(closing) == 3:  # eight lines at most
        closing[1:] = [" ".join(closing[1:])]
    lines += [f"  {text}" for text in (*closing, made)]
    return "\n".join(printable(line) for line in lines if line.strip())


def _legend(design: Design) -> str:
    return (
        f"Ranges are {level(design.alpha)} bounds for new data from the same source, and allow for "
        f"every setting tried. A difference below the margin, {design.margin:g}, does not matter."
    )


def _in_general(across: Sequence[Row], design: Design) -> str:
    """A line for each question: the settings that differ across datasets, or else the best one."""
    lines, swept = [], phrases.swept_columns(across)
    for name, family in phrases.families(across).items():
        if family[0]["datasets"] > 1 and (name.endswith("-real") or "real" not in design.arms):
            row = min(family, key=lambda row: (row["verdict"] != "better", row["mean_rank"]))
            which = f" ({phrases.setting_name(row, swept)}, the first in rank)" if swept else ""
            first, second = COMPARISONS[name]
            found = f"{row['verdict']} (Wilcoxon q = {row['q_wilcoxon']:.3g})"
            lines.append(
                f"Across {row['datasets']:,} datasets{which}, {first} is ahead of {second} on "
                f"{row['wins']:,} and behind on {row['losses']:,}: "
                + ("too few for a test." if row["note"] else f"{found}.")
            )
    return "\n".join(map(wrapped, lines))


def _comparison(rows: Sequence[Row], across: Sequence[Row], design: Design) -> str:
    name, swept = rows[0]["comparison"], phrases.swept_columns(rows)
    legend = [
        "On new data: the verdict for fresh data from the same source. Equivalent means within "
        f"{design.margin:g}. {phrases.NOT_ALIKE}.",
        f"On these rows: {phrases.ON_THESE_ROWS}",
        *[phrases.SAMPLED] * (not all(row["exact"] for row in rows)),
    ]
    title = f"{QUESTIONS[name]} ({name}, {phrases.metric_names(rows)})"
    lines = [title, _table(rows, swept, design.alpha), _in_general(across, design)]
    return "\n".join([*filter(None, lines), "", *map(wrapped, legend)])


def _notes(notes: pd.DataFrame) -> str:
    """Each note once, after the datasets that it is about."""
    about: dict[str, list[str]] = {}
    for name, text in zip(notes["dataset"], notes["text"], strict=True):
        about.setdefault(text, []).append(name)
    return "\n".join(wrapped(f"{shortened(names, 8)}: {text}") for text, names in about.items())


def _table(family: Sequence[Row], swept: Sequence[str], alpha: float) -> str:
    first, second = COMPARISONS[family[0]["comparison"]]
    balanced = any(map(phrases.shows_balanced, family))
    header = ["dataset", *swept, first, second, "difference", f"{level(alpha)} interval"]
    header += [
        "on new data",
        "exact p",
        "on these rows",
        *(["balanced accuracy"] if balanced else []),
    ]
    lines = [header]
    for row in family:
        cells = [str(row[column]) for column in ("dataset", *swept)]
        cells += [f"{row['mean_a']:.3f}", f"{row['mean_b']:.3f}", f"{row['difference']:+.4f}"]
        cells += [
            f"{row['ci_low']:+.3f} to {row['ci_high']:+.3f}",
            phrases.verdict(row),
            p_text(row["p_exact"]),
            _on_rows(row),
        ]
        if balanced:
            cells.append(phrases.balanced(row) if row["rebalanced"] else "")
        lines.append(cells)
    return indent(aligned(lines, "<"), "  ")


def _on_rows(row: Row) -> str:
    q = "q<0.001" if row["q_exact"] < 0.001 else f"q={row['q_exact']:.3f}"
    return f"{phrases.on_rows(row)} {q}{'' if row['exact'] else '~'}"
