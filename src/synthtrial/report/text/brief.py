"""One dataset's answers for one classifier, in a few sentences. Every output leads with them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from synthtrial.base.wording import counted, listed, quoted, shortened
from synthtrial.config.arms import CURVE, QUESTIONS
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row

_TITLES = {"add": "Adding generated rows", "replace": "Replacing real rows"}
_CORRECTIONS = {"fdr_bh": "BH", "fdr_by": "BY", "holm": "Holm", "bonferroni": "Bonferroni"}


@dataclass(frozen=True)
class Answer:
    title: str
    row: Row
    finding: str
    detail: str


@dataclass(frozen=True)
class Brief:
    dataset: str
    classifier: str
    real_fraction: float
    recommendation: str
    answers: Sequence[Answer]
    caveat: str
    rows_needed: str
    original: str
    more_rows: str  # what more real rows would give


def briefs(tables: Mapping[str, Sequence[Row]], margin: float, correction: str) -> list[Brief]:
    """From the rows of "answers", "ranking" and "comparisons"."""
    answers, ranking, comparisons = (
        phrases.by_scope(tables[name]) for name in ("answers", "ranking", "comparisons")
    )
    return [
        _Writer(own, ranking.get(key, []), margin).brief(
            phrases.deciding(comparisons[key]), correction
        )
        for key, own in answers.items()
    ]


class _Writer:
    def __init__(self, answers: Sequence[Row], ranking: Sequence[Row], margin: float) -> None:
        self._answers, self._ranking, self._margin = answers, ranking, margin
        self._metric = METRICS[answers[0]["metric"]]
        amounts = {(row["generator"], row["per_class"]) for row in ranking}
        self._named_by = ["per_class"] * (len(amounts) > len(dict(amounts)))
        self._in_points = math.isfinite(self._metric.span)

    def brief(self, comparisons: Sequence[Row], correction: str) -> Brief:
        first = self._answers[0]
        answers = [
            Answer(_TITLES[row["question"]], row, *self._sentences(row)) for row in self._answers
        ]
        return Brief(
            **{
                key: first[key]
                for key in ("dataset", "classifier", "real_fraction", "recommendation")
            },
            answers=answers,
            caveat=" ".join(dict.fromkeys(self._caveats())),
            rows_needed=self._rows_needed(),
            more_rows=self._more_rows(),
            original=self._original(comparisons, correction),
        )

    def _sentences(self, row: Row) -> tuple[str, str]:
        if row["answer"] == "failed":
            return "Every generator failed.", ""
        if row["answer"] == "uninformative":
            if row is not self._answers[0] and self._answers[0]["answer"] == "uninformative":
                return "The cause is the same.", ""
            cause = f"No arm is shown to beat guessing; real rows score {row['real_score']:.3f}."
            remedy = "`metric: balanced_accuracy`, " * (not self._metric.by_class)
            return cause, f"Try {remedy}another classifier or more real rows."
        if row["question"] == "add":
            return self._adding(row)
        return self._replacing(row)

    def _adding(self, row: Row) -> tuple[str, str]:
        name, low, high = self._name(row), row["low"], row["high"]
        unit = f"{'points of' if self._in_points else 'in'} {self._metric.title}"
        if row["settings"] == 1 or low > 0:
            finding = f"{name} {self._range(low, high)} {unit}."
            detail = f"The estimate is {self._signed(row['gain'])}"
            detail += f", the best of {row['settings']:,} settings" * (row["settings"] > 1)
        else:
            tried = counted(row["settings"], "setting")
            finding = f"None of {tried} gains more than {self._size(high)} {unit}."
            if high < 0:
                finding = f"Each of {tried} loses at least {self._size(high)} {unit}."
            detail = (
                f"The best, {name}, is {self._signed(row['gain'])} (at least {self._signed(low)})"
            )
        if not math.isnan(row["control_gain"]):
            detail += f"; repeating real rows gives {self._signed(row['control_gain'])}"
            detail += ", which explains most of it" * row["by_control"]
        return finding, f"{detail}."

    def _replacing(self, row: Row) -> tuple[str, str]:
        span = self._range(row["low"], row["high"])
        unit = "points" if self._in_points else f"in {self._metric.title}"
        return f"{self._name(row)} {span} {unit}.", " ".join(
            filter(None, [worth_sentence(row), self._rivals(row)])
        )

    def _rivals(self, row: Row) -> str:
        arm = QUESTIONS[row["question"]]
        others = [r for r in self._ranking if r["arm"] == arm and self._name(r) != self._name(row)]
        clauses = []
        for could, (one, several) in {
            True: ("could be as good",) * 2,
            False: ("is worse", "are worse"),
        }.items():
            if names := [self._name(other) for other in others if other["could_be_best"] == could]:
                who = (
                    listed(names) if len(", ".join(names)) <= 20 else counted(len(names), "setting")
                )
                clauses.append(f"{who} {several if names[1:] else one}")
        return f"{'; '.join(clauses)}." if clauses else ""

    def _caveats(self) -> Iterator[str]:
        for row in self._answers:
            if row["giveaway"]:
                yield f"{quoted(row['giveaway'])} alone gives the label: `drop` it if it leaks."
            if row["failed"]:
                yield f"Left out, having failed: {shortened(row['failed'].split(', '), 3)}."
            if row["copies"] and row["question"] == "replace":
                yield f"{row['generator']} copies real rows, or nearly, so cannot replace them."
            floor = 0 if row["question"] == "add" else -self._margin
            if row["low"] > floor and row["answer"] in ("open", "no"):
                yield "A bound would give a yes, but not after the correction across the study."

    def _rows_needed(self) -> str:
        needed = {
            row["question"]: row["rows_needed"]
            for row in self._answers
            if math.isfinite(row["rows_needed"])
        }
        if not needed:
            return ""
        which = (
            "both" if len(needed) > 1 else {"add": "adding", "replace": "replacing"}[min(needed)]
        )
        within = f"{100 * self._margin:g} {'point' if self._margin == 0.01 else 'points'}"
        return (
            f"About {max(needed.values()):,.0f} real rows in all would settle {which} to within "
            f"{within if self._in_points else f'{self._margin:g}'}."
        )

    def _more_rows(self) -> str:
        row = self._answers[0]
        if math.isnan(row["doubling_gain"]) or row["answer"] == "uninformative":
            return ""
        return f"The last doubling of your real rows gave {self._signed(row['doubling_gain'])}."

    def _original(self, comparisons: Sequence[Row], correction: str) -> str:
        """Mixed against generated, for the setting with the best mixed arm."""
        rows = [
            r
            for r in comparisons
            if r["comparison"] == "mixed-generated" and not math.isnan(r["p_exact"])
        ]
        if not rows:
            return ""
        row = max(rows, key=lambda row: round(self._metric.sign * row["mean_a"], 12))
        name = f" for {self._name(row)}" * (len(rows) > 1)
        gain, kind = self._metric.sign * row["difference"], "exact" if row["exact"] else "sampled"
        return (
            f"Mixed against generated{name}, on these rows: {self._signed(gain)}, "
            f"{kind} p {_p(row['p_exact'])}, {_CORRECTIONS[correction]} q {_p(row['q_exact'])}."
        )

    def _name(self, row: Row) -> str:
        amount = phrases.setting_name(row, self._named_by)
        return f"{row['generator']} ({amount})" if amount else row["generator"]

    def _range(self, low: float, high: float) -> str:
        if low > 0:
            return f"gains {self._size(low)} to {self._size(high)}"
        if high < 0:
            return f"loses {self._size(high)} to {self._size(low)}"
        return f"is between {self._signed(low)} and {self._signed(high)}"

    def _size(self, value: float) -> str:
        return self._signed(abs(value)).lstrip("+")

    def _signed(self, value: float) -> str:
        return phrases.points(value, self._metric.name)


def worth_sentence(row: Row) -> str:
    low, high, real = row["worth_low"], row["worth_high"], row["training_rows"]
    if math.isnan(low):
        return ""
    worth, least = row["worth_rows"], math.ceil(real * min(CURVE.values())) + 1
    amount = f"about {worth:,.0f} of"
    if worth >= real:
        amount = "more than"
    elif worth <= least:
        amount = f"less than {worth:,.0f} of"
    if math.isinf(high):
        bounds = f"at least {low:,.0f}" if low else "very unsure"
    else:
        bounds = f"{low:,.0f} to {high:,.0f}" if low else f"at most {high:,.0f}"
    shown = "" if low >= real or high <= least else f" ({bounds})"
    return f"Its rows are worth {amount} your {real:,} real ones{shown}."


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"
