"""Decide each question, across the study's datasets, and say what to do."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.inference.multiplicity import adjusted_by_family

Row = Mapping[Any, Any]
FIGURES = (
    *(
        "generator",
        "per_class",
        "settings",
        "score",
        "real_score",
        "gain",
        "low",
        "high",
        "p_value",
    ),
    *("likely", "informative", "control_gain", "likely_over_control", "training_rows"),
    *("worth_rows", "worth_low", "worth_high", "doubling_gain"),
)
BOUNDS = (
    "dataset",
    "classifier",
    "real_fraction",
    "question",
    "metric",
    *FIGURES,
    "rows",
    "copies",
    "failed",
    "giveaway",
)
_DECISIONS = ("q_value", "answer", "by_control", "use_generated", "recommendation", "rows_needed")


def decide(bounds: pd.DataFrame, *, alpha: float, correction: str, margin: float) -> pd.DataFrame:
    """The table "answers", from every dataset's table "bounds". A family is one question."""
    p_values, questions = bounds["p_value"].to_numpy(float), bounds["question"].to_numpy()
    q_values = adjusted_by_family(p_values, questions, correction)
    decisions = []
    for row, q in zip(bounds.to_dict("records"), q_values.tolist(), strict=True):
        answer = _answer(row, q <= alpha, margin)
        advise = _on_adding if row["question"] == "add" else _on_replacing
        by_control = _is_by_control(row, margin)
        needed = _rows_needed(row, margin) if answer == "open" else math.nan
        decisions.append((q, answer, by_control, *advise(row, answer, by_control), needed))
    return pd.concat(
        [bounds, pd.DataFrame(decisions, columns=_DECISIONS, index=bounds.index)], axis=1
    )


def _answer(row: Row, survives: bool, margin: float) -> str:
    if np.isnan(row["gain"]):
        return "failed"
    adding = row["question"] == "add"
    if survives and row["low"] > (0 if adding else -margin) and (adding or row["informative"]):
        return "yes"
    if row["high"] < 0:
        return "no"
    if not row["informative"]:
        return "uninformative"
    return "no" if adding and row["high"] < margin else "open"


def _is_by_control(row: Row, margin: float) -> bool:
    """Whether repeating real rows gives at least half of a gain, or a loss, that matters."""
    matters = abs(row["gain"]) >= margin or row["low"] > 0 or row["high"] < 0
    shared = row["gain"] != 0 and row["control_gain"] / row["gain"] >= 0.5
    return bool(matters and shared)


def _on_adding(row: Row, answer: str, by_control: bool) -> tuple[bool, str]:
    alone = "Train on your real rows alone"
    if answer == "failed":
        return False, f"{alone}, since every generator failed."
    if answer == "uninformative":
        return False, f"{alone}, though no arm is shown to beat guessing."
    gains = answer == "yes" or (row["likely"] and row["informative"])
    if gains and row["likely_over_control"]:
        sure = {"yes": "the gain is shown", "no": "a gain is likely, but smaller than the margin"}
        how_sure = sure.get(answer, "a gain is likely, but not shown")
        though = ", though repeating real rows gives most of it" * by_control
        return True, f"Add rows from {row['generator']}: {how_sure}{though}."
    if gains and by_control:
        return (
            False,
            "Repeat your real rows instead: that likely explains what generated rows gain.",
        )
    if answer == "no":
        shown = "to hurt" if row["high"] < 0 else "to gain less than the margin"
        return False, f"{alone}: generated rows are shown {shown}."
    return False, f"{alone}: no gain from generated rows is likely, though none is ruled out."


def _on_replacing(row: Row, answer: str, by_control: bool) -> tuple[bool, str]:
    if answer == "yes" and not row["copies"]:
        shown = "they are shown to lose less than the margin"
        return True, f"Rows from {row['generator']} can replace your real ones: {shown}."
    reasons = {
        "yes": f"{row['generator']} does as well only by copying them, or nearly",
        "no": "generated rows are shown to do worse",
        "open": "generated rows are not shown to do as well",
        "uninformative": "no arm is shown to beat guessing",
        "failed": "every generator failed",
    }
    return False, f"Keep your real rows: {reasons[answer]}."


def _rows_needed(row: Row, margin: float) -> float:
    """Bounds that are nearer together than the margin settle either question, whatever the effect.

    They close with the square root of the rows. The result is rounded up to two digits.
    """
    if not margin:
        return math.inf
    rows = row["rows"] * max((row["high"] - row["low"]) / margin, 1.5) ** 2
    step = 10 ** (math.floor(math.log10(rows)) - 1)
    return float(math.ceil(rows / step) * step)
