"""The reuse experiment's table for the terminal, and its figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from synthtrial.report.figures.sheet import Sheet

_HEADINGS = {
    "attempts": "attempts",
    "accuracy": "best",
    "z": "z",
    "p_value": "p",
    "q_value": "BH p",
    "p_binomial": "binomial p",
    "p_permutation": "permutation p",
    "corrected_accuracy": "corrected",
    "fresh_accuracy": "fresh",
}
# Okabe and Ito's colours. Each line has its own marker too, for print in grey.
_METHODS = {
    "z": ("z among attempts", "#D55E00", "s"),
    "binomial": ("binomial", "#E69F00", "^"),
    "z_bh": ("z, then BH", "#009E73", "D"),
    "permutation": ("permutation (audit)", "#0072B2", "o"),
}
_ACCURACIES = {
    "mean_accuracy": ("on the reused holdout", "#D55E00", "s"),
    "mean_corrected_accuracy": ("corrected", "#0072B2", "o"),
    "mean_fresh_accuracy": ("on a fresh holdout", "#000000", "x"),
}


def reuse_summary(attempts: "DataFrame", rates: "DataFrame") -> str:
    """The first run's table, and the false-alarm rates over all runs."""
    table = [
        [_cell(column, value) for column, value in line.items()]
        for line in attempts[list(_HEADINGS)].to_dict("records")
    ]
    by_method = rates.pivot(index="attempts", columns="method", values="rate")[list(_METHODS)]
    alarms = [
        [str(count), *(f"{rate:.1%}" for rate in line)] for count, line in by_method.iterrows()
    ]
    return "\n".join(
        [
            "The best of many attempts on one holdout of pure noise (true accuracy 0.5)",
            aligned([list(_HEADINGS.values()), *table]),
            "",
            f"False alarms at alpha = {rates['alpha'].iloc[0]:g}, "
            f"over {rates['repeats'].iloc[0]:,} runs",
            aligned([["attempts", *(name for name, _, _ in _METHODS.values())], *alarms]),
        ]
    )


def reuse_figure(rates: "DataFrame") -> "Sheet":
    """False alarms, and the winner's mean accuracy, against the number of attempts."""
    from synthtrial.report.figures.sheet import WIDTH, Sheet, styled

    with styled():
        sheet = Sheet(WIDTH, 250)
        _draw_panels(sheet.panel(44, 70, 182, 146), sheet.panel(274, 70, 182, 146), rates)
    return sheet


def _draw_panels(alarms: "Axes", accuracy: "Axes", rates: "DataFrame") -> None:
    for method, style in _METHODS.items():
        line = rates[rates["method"] == method]
        _draw(alarms, line, "rate", *style)
        alarms.fill_between(
            line["attempts"], line["ci_low"], line["ci_high"], color=style[1], alpha=0.15, lw=0
        )
    alpha = rates["alpha"].iloc[0]
    alarms.axhline(alpha, color="0.3", linestyle=":", linewidth=1, label=f"alpha = {alpha:g}")
    alarms.set(ylabel=f"False alarms in {rates['repeats'].iloc[0]:,} runs", ylim=(-0.03, 1.03))
    alarms.yaxis.set_major_formatter("{x:.0%}")

    once = rates.drop_duplicates("attempts")
    for column, style in _ACCURACIES.items():
        _draw(accuracy, once, column, *style)
    accuracy.set(ylabel="Mean accuracy of the best attempt")

    for axes in (alarms, accuracy):
        axes.set(xscale="log", xlabel="Attempts on one holdout of noise")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False)


def aligned(lines: Sequence[Sequence[str]]) -> str:
    """Columns of text: the first to the left, the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )


def p_text(p: float) -> str:
    return f"{p:.4f}" if p >= 0.0001 else f"{p:.1e}"


def _cell(column: str, value: float) -> str:
    if column == "attempts":
        return str(value)
    return p_text(value) if column.startswith(("p_", "q_")) else f"{value:.3f}"


def _draw(axes: "Axes", line: "DataFrame", column: str, name: str, hue: str, marker: str) -> None:
    axes.plot(line["attempts"], line[column], label=name, color=hue, marker=marker, markersize=4)
