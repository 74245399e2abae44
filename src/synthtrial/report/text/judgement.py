"""The judgement of a finished synthetic table, in words."""

from synthtrial.base.wording import aligned, level, p_text, wrapped
from synthtrial.config.arms import COMPARISONS
from synthtrial.holdout.judging import Comparison, Judgement
from synthtrial.report.text.phrases import NOT_ALIKE, QUESTIONS, verdict


def judgement_summary(result: Judgement, classifier: str, alpha: float, margin: float) -> str:
    rows = result.rows
    opening = (
        f"Trained {classifier} on {rows['train']:,} real and {rows['synthetic']:,} generated rows, "
        f"and scored it on {rows['holdout']:,} holdout rows."
    )
    scores = [
        [arm, f"{accuracy:.3f}", f"{result.balanced_accuracy[arm]:.3f}"]
        for arm, accuracy in result.accuracy.items()
    ]
    parts = [wrapped(opening), aligned([["arm", "accuracy", "balanced accuracy"], *scores])]
    parts += [_answer(name, result.comparisons[name], alpha) for name in QUESTIONS]
    legend = (
        "The verdicts are for these three fitted models on new rows like the holdout's (exact "
        "McNemar tests, adjusted for the three comparisons). Another training table, or another "
        f"run of the generator, may differ. Equivalent means within {margin:g}, and no worse means "
        f"losing less than that. {NOT_ALIKE}: it takes more holdout rows."
    )
    parts += [wrapped(legend), "\n".join(map(wrapped, result.notes))]
    return "\n\n".join(filter(None, parts))


def _answer(name: str, found: Comparison, alpha: float) -> str:
    first, second = COMPARISONS[name]
    return (
        f"{QUESTIONS[name]} ({name}, accuracy)\n"
        f"  {verdict(vars(found))}: {found.difference:+.4f}, "
        f"{level(alpha)} interval {found.ci_low:+.3f} to {found.ci_high:+.3f}, "
        f"adjusted p {p_text(found.p_adjusted)}\n"
        f"  rows that only {first} gets right: {found.wins:,}; only {second}: {found.losses:,}"
    )
