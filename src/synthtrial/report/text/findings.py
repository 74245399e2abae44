"""What a row of comparisons answers, in plain words."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from synthtrial.config.arms import COMPARISONS
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row

TESTS = {"population": "on new data", "exact": "on these rows"}

_IN_ANY = {"inconclusive": "Inconclusive", "failed": "No result"}
_PHRASES = {
    "mixed-real": {
        "better": "Yes, it helps",
        "worse": "No, it hurts",
        "worse, within margin": "No, it hurts, but negligibly",
        "equivalent": "No, the gap is negligible",
        "inconclusive, no worse": "Inconclusive, but no worse",
    },
    "generated-real": {
        "better": "Yes, they even do better",
        "equivalent": "Yes, the gap is negligible",
        "inconclusive, no worse": "Yes, they are no worse",
        "worse, within margin": "Yes, at a negligible loss",
        "worse": "No, they do worse",
    },
    "mixed-generated": {
        "better": "Yes, mixing is better",
        "worse": "No, mixing is worse",
        "worse, within margin": "No, it is negligibly worse",
        "equivalent": "No, the gap is negligible",
        "inconclusive, no worse": "Inconclusive, but no worse",
    },
}


class Answer(NamedTuple):
    outcome: str  # a verdict, or a result on these rows
    text: str
    rows: int  # how many rows gave it


def on_new_data(family: Sequence[Row]) -> list[Answer]:
    """The distinct answers of some rows of one comparison."""
    texts = _PHRASES[family[0]["comparison"]] | _IN_ANY
    return _tally(Counter(map(phrases.verdict, family)), texts)


def in_general(family: Sequence[Row]) -> list[Answer]:
    """The table across datasets has no margin tests, so it gives a direction and no yes or no."""
    arm = COMPARISONS[family[0]["comparison"]][0].capitalize()
    texts = {side: f"{arm} tends to do {side}" for side in ("better", "worse")} | _IN_ANY
    return _tally(Counter(row["verdict"] for row in family), texts)


def on_these_rows(family: Sequence[Row]) -> list[Answer]:
    arm = COMPARISONS[family[0]["comparison"]][0].capitalize()
    texts = {"ahead": f"{arm} is ahead", "behind": f"{arm} is behind", "unclear": "Unclear"}
    return _tally(Counter(map(phrases.on_rows, family)), texts)


def next_step(row: Row) -> str:
    """What could settle a comparison that is wholly open."""
    if phrases.verdict(row) != "inconclusive":
        return ""
    needed = row["trials_needed"]
    return "needs more rows" if math.isnan(needed) else f"try {needed:,.0f} trials"


def fate(row: Row, test: str, alpha: float) -> str:
    """What the correction did to one test's finding."""
    if row[f"q_{test}"] <= alpha:
        return "kept"
    return "removed" if row[f"p_{test}"] <= alpha else "never significant"


def _tally(counts: Counter[str], texts: dict[str, str]) -> list[Answer]:
    return [Answer(name, text, counts[name]) for name, text in texts.items() if counts[name]]
