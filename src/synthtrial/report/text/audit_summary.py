"""An audit in words, ending with a sentence for a paper."""

from collections.abc import Hashable

from synthtrial.base.wording import aligned, level, p_text, printable
from synthtrial.holdout.auditing import Audit

_MOST_LINES = 10
_MOST_NOTES = 8


def audit_summary(result: Audit, baseline: Hashable = None) -> str:
    parts = [_notes(result), _winner(result), _against_chance(result)]
    if baseline is not None:
        parts.append(_against_baseline(result, baseline))
    parts.append(
        "The p-values are one-sided and the intervals two-sided. They hold if every model tried\n"
        "is a column, and none was designed after looking at this holdout's results."
    )
    parts.append(paper_sentence(result, baseline))
    text = "\n\n".join(filter(None, parts))
    return "\n".join(map(printable, text.split("\n")))


def paper_sentence(result: Audit, baseline: Hashable = None) -> str:
    count = len(result.attempts)
    outcome = "was" if result.p_adjusted <= result.alpha else "was not"
    interval = f"{level(result.alpha)} CI {result.ci_low:.3f} to {result.ci_high:.3f}"
    p = _stated(result.p_adjusted)
    if count == 1:
        return (
            f'On a holdout of {result.rows:,} rows, "{result.best}" had an accuracy of '
            f"{result.accuracy:.3f} ({interval}) and {outcome} significantly better than chance "
            f"(one-sided permutation {p})."
        )
    sentence = (
        f'Of {count:,} models scored on one holdout of {result.rows:,} rows, "{result.best}" had '
        f"the highest accuracy ({result.accuracy:.3f}; {result.corrected_accuracy:.3f} after "
        f"a resampling correction for selection, {interval}) and {outcome} significantly better "
        f"than chance (one-sided permutation {p}, adjusted for all {count:,} models)"
    )
    if baseline is not None:
        sentence += (
            f"; {len(result.beats_baseline) or 'none'} of {len(result.against_baseline):,} "
            f'significantly beat the baseline "{baseline}" (one-sided exact McNemar tests, '
            f"Holm-adjusted, alpha = {result.alpha:g})"
        )
    return sentence + "."


def _notes(result: Audit) -> str:
    lines = [f"Note: {note}" for note in result.notes[:_MOST_NOTES]]
    return "\n".join(lines + _rest(len(result.notes) - _MOST_NOTES))


def _winner(result: Audit) -> str:
    ties = sum(attempt.accuracy == result.accuracy for attempt in result.attempts.values()) - 1
    is_floor = not result.exact and result.p_naive * (result.resamples + 1) < 1.5
    floor = f" (no shuffle of {result.resamples:,} did as well)" if is_floor else ""
    facts = {
        "Best attempt": f"{result.best}" + (f" (tied with {ties} more)" if ties else ""),
        "Accuracy": f"{result.accuracy:.3f} on {result.rows:,} rows; always predicting the "
        f"largest class scores {result.majority_accuracy:.3f}",
        "Naive p": p_text(result.p_naive) + floor,
        "Adjusted p": p_text(result.p_adjusted),
        "Corrected accuracy": f"{result.corrected_accuracy:.3f}, {level(result.alpha)} interval "
        f"{result.ci_low:.3f} to {result.ci_high:.3f}",
    }
    return "\n".join(f"{title:<20}{fact}" for title, fact in facts.items())


def _against_chance(result: Audit) -> str:
    ranked = sorted(result.attempts.items(), key=lambda item: (item[1].p_adjusted, item[1].p_naive))
    lines = [
        [
            str(name),
            f"{attempt.accuracy:.3f}",
            f"{attempt.chance:.3f}",
            p_text(attempt.p_naive),
            p_text(attempt.p_adjusted),
        ]
        for name, attempt in ranked
    ]
    title = f"Better than chance: {len(result.beats_chance):,} of {len(ranked):,} attempts"
    return _table(title, ["attempt", "accuracy", "by chance", "naive p", "adjusted p"], lines)


def _against_baseline(result: Audit, baseline: Hashable) -> str:
    ranked = sorted(result.against_baseline.items(), key=lambda item: item[1].p_value)
    lines = [
        [
            str(name),
            f"{test.difference:+.3f}",
            f"{test.ci_low:+.3f} to {test.ci_high:+.3f}",
            p_text(test.p_value),
            p_text(test.p_adjusted),
        ]
        for name, test in ranked
    ]
    title = f'Better than "{baseline}": {len(result.beats_baseline):,} of {len(ranked):,} attempts'
    interval = f"naive {level(result.alpha)} interval"
    return _table(title, ["attempt", "difference", interval, "naive p", "adjusted p"], lines)


def _table(title: str, header: list[str], lines: list[list[str]]) -> str:
    shown = aligned([header, *lines[:_MOST_LINES]])
    return "\n".join([title, shown, *_rest(len(lines) - _MOST_LINES)])


def _rest(count: int) -> list[str]:
    return [f"... and {count:,} more, which --json lists"] if count > 0 else []


def _stated(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_text(p)}"
