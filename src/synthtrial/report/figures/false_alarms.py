"""The reuse experiment's figure."""

from matplotlib.axes import Axes
from pandas import DataFrame

from synthtrial.report.figures.palette import BLUE, GREEN, ORANGE, VERMILION
from synthtrial.report.figures.sheet import WIDTH, Sheet, styled
from synthtrial.report.text.reuse_summary import METHODS

_STYLES = {
    "z": (VERMILION, "s"),
    "binomial": (ORANGE, "^"),
    "z_bh": (GREEN, "D"),
    "permutation": (BLUE, "o"),
}
_ACCURACIES = {
    "mean_accuracy": ("on the reused holdout", VERMILION, "s"),
    "mean_corrected_accuracy": ("corrected", BLUE, "o"),
    "mean_fresh_accuracy": ("on a fresh holdout", "#000000", "x"),
}


def reuse_figure(rates: DataFrame) -> Sheet:
    """False alarms, and the winner's mean accuracy, against the number of attempts."""
    with styled():
        sheet = Sheet(WIDTH, 250)
        _draw_panels(sheet.panel(44, 70, 182, 146), sheet.panel(274, 70, 182, 146), rates)
    return sheet


def _draw_panels(alarms: Axes, accuracy: Axes, rates: DataFrame) -> None:
    for method, style in _STYLES.items():
        line = rates[rates["method"] == method]
        _draw(alarms, line, "rate", METHODS[method], *style)
        alarms.fill_between(
            line["attempts"], line["ci_low"], line["ci_high"], color=style[0], alpha=0.15, lw=0
        )
    alpha = rates["alpha"].iloc[0]
    alarms.axhline(alpha, color="0.3", linestyle=":", linewidth=1, label=f"alpha = {alpha:g}")
    alarms.set(ylabel=f"False alarms in {rates['repeats'].iloc[0]:,} runs", ylim=(-0.03, 1.03))
    alarms.yaxis.set_major_formatter("{x:.0%}")

    once = rates.drop_duplicates("attempts")
    for column, look in _ACCURACIES.items():
        _draw(accuracy, once, column, *look)
    accuracy.set(ylabel="Mean accuracy of the best attempt")

    for axes in (alarms, accuracy):
        axes.set(xscale="log", xlabel="Attempts on one holdout of noise")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False)


def _draw(axes: Axes, line: DataFrame, column: str, name: str, hue: str, marker: str) -> None:
    axes.plot(line["attempts"], line[column], label=name, color=hue, marker=marker, markersize=4)
