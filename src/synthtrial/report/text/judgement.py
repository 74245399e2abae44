"""The judgement of finished synthetic tables, in words and as data."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from synthtrial.base.wording import aligned, level, p_text, printable, wrapped
from synthtrial.config.design import Design
from synthtrial.generators.copies import count_copies
from synthtrial.holdout.given_tables import Given
from synthtrial.holdout.judging import NO_HOLDOUT, Judgement
from synthtrial.report.text import phrases
from synthtrial.report.text.brief import briefs
from synthtrial.report.text.phrases import Row
from synthtrial.report.text.terminal import brief_lines

THESE_MODELS = (
    "All of this speaks for these fitted models, on new rows like the holdout's. Another training "
    "table, or another run of a generator, may differ."
)


def judgement_summary(tables: Mapping[str, pd.DataFrame], design: Design) -> str:
    rows = {name: table.to_dict("records") for name, table in tables.items()}
    (brief,) = briefs(rows, design.margin, design.correction)
    comparisons = phrases.deciding(rows["comparisons"])
    copies = {row["generator"]: row["near_copy_share"] for row in rows["fidelity"]}
    parts = [brief_lines(brief, design, None)]
    for name in ("mixed-real", "generated-real"):
        if family := phrases.families(comparisons).get(name):
            parts.append(_ranked(family, copies, design.alpha))
    legend = f"{THESE_MODELS} Each q is adjusted over all the tables by Holm's method."
    notes = "\n".join(wrapped(note["text"]) for note in rows["notes"])
    return "\n\n".join(filter(None, [*parts, wrapped(legend), notes]))


def unjudged(fidelity: Sequence[Row]) -> str:
    lines = [
        f'"{row["generator"]}" is told from real rows with an AUC of {row["distinguish_auc"]:.2f}, '
        f"where 0.5 is not at all. Near copies of real rows make up {row['near_copy_share']:.0%} "
        f"of it, where 5% is usual. The columns that differ most are {row['worst_columns']}, and "
        f"the pairs {row['worst_pairs']}."
        for row in fidelity
    ]
    stand_in = "A fifth of the real rows stood in for a holdout, so copies of those are missed."
    return "\n\n".join(map(wrapped, [NO_HOLDOUT[0].upper() + NO_HOLDOUT[1:], *lines, stand_in]))


def as_data(found: Judgement, given: Given) -> dict[str, Any]:
    """What `--json` prints. The keys of a table's own stand at the top for the first table."""
    rows = {name: table.to_dict("records") for name, table in found.tables.items()}
    tables = {name: _of_table(name, rows, given) for name in given.tables}
    design = found.design
    return plain(
        {"classifier": design.classifiers[0].name, "metric": design.metric[0]}
        | {key: getattr(design, key) for key in ("seed", "alpha", "margin")}
        | next(iter(tables.values()))
        | {"notes": [note["text"] for note in rows["notes"]], "tables": tables}
        | {name: rows[name] for name in ("answers", "ranking", "fidelity")}
    )


def plain(value: Any) -> Any:
    """JSON has no NaN and no infinity, so they become null."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _of_table(name: str, rows: Mapping[str, Sequence[Row]], given: Given) -> dict[str, Any]:
    def own(table: str) -> Iterable[Row]:
        return (row for row in rows[table] if row["generator"] == name)

    made, dataset = given.tables[name].values, given.scored
    held = dataset.values[dataset.fixed_holdout]
    train = dataset.values[: -len(held)]
    in_training = next(iter(own("generation")))["copies"] or count_copies(made, train)
    kept = ("mean_a", "mean_b", "difference", "ci_low", "ci_high", "verdict", "no_worse", "no_gain")
    return {
        "rows": {"train": len(train), "synthetic": len(made), "holdout": len(held)},
        **{
            metric: {row["arm"]: row[metric] for row in own("trials")}
            for metric in ("accuracy", "balanced_accuracy")
        },
        "comparisons": {
            row["comparison"]: {key: row[key] for key in kept}
            | {key: int(row[key]) for key in ("wins", "losses") if not math.isnan(row[key])}
            | {"p_value": row["p_population"], "p_adjusted": row["q_population"]}
            for row in phrases.deciding(own("comparisons"))
        },
        "copies": {
            "synthetic_in_training": in_training,
            "holdout_in_training": count_copies(held, train),
            "synthetic_in_holdout_only": count_copies(made, dataset.values) - in_training,
            "leaked": bool(next(iter(own("generation")))["failure"]),
        },
    }


def _ranked(family: Sequence[Row], copies: Mapping[str, float], alpha: float) -> str:
    name = family[0]["comparison"]
    header = ["table", *name.split("-"), "difference", f"{level(alpha)} interval", "q", "verdict"]
    lines = [[*header, "near copies"]]
    sound = [row for row in family if row["verdict"] != "failed"]
    for row in sorted(sound, key=lambda row: -phrases.gain(row)[0]):
        cells = [row["generator"], f"{row['mean_a']:.3f}", f"{row['mean_b']:.3f}"]
        cells += [f"{row['difference']:+.4f}", f"{row['ci_low']:+.3f} to {row['ci_high']:+.3f}"]
        cells += [p_text(row["q_population"]), phrases.verdict(row)]
        lines.append([*cells, f"{copies[row['generator']]:.0%}"])
    lines += [[row["generator"], *[""] * 5, "failed", ""] for row in family if row not in sound]
    title = f"{phrases.QUESTIONS[name]} ({name}, {phrases.metric_names(family)})"
    return "\n".join([title, *(f"  {printable(line)}" for line in aligned(lines, "<").split("\n"))])
