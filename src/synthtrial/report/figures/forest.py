"""The forest plot: every difference on new data, with its interval and the margin."""

from collections.abc import Sequence
from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from synthtrial.base.wording import level
from synthtrial.report.figures.palette import BAND, GREY, INK, RULE, VERDICTS, Mark
from synthtrial.report.figures.scales import Scale
from synthtrial.report.figures.sheet import (
    HEADING,
    LINE,
    WIDTH,
    Sheet,
    add_marks,
    set_ticks,
    styled,
    text_width,
)
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row

_LEAST_STEP = 124  # from one panel to the next
_GAP = 24  # room for two tick labels, one at the end of each panel
_INDENT = 8
_FOOT = 50
_LABEL = 40  # letters in a line


@styled()
def forest_figure(
    rows: Sequence[Row], alpha: float, margin: float, page: slice = slice(None)
) -> Sheet:
    """A line for each dataset and setting in `page`. All pages share one scale."""
    swept, names = phrases.swept_columns(rows), list(phrases.families(rows))
    by_line: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        by_line.setdefault((row["dataset"], phrases.setting_name(row, swept)), []).append(row)
    labels, places = _lines(list(by_line)[page])
    ends = (row[end] for row in rows for end in ("ci_low", "ci_high"))
    scale = Scale.around([-margin, margin, *ends])

    left = text_width(text for text, _ in labels) + 4 + _INDENT * bool(swept)
    step = max((WIDTH - left) / len(names), _LEAST_STEP)
    width = left + step * len(names)
    line = LINE if len(labels) > 12 else 16
    height = line * len(labels)
    sheet = Sheet(width, HEADING + height + _FOOT)
    for place, (text, indented) in enumerate(labels):
        y = HEADING + line * (place + 0.5)
        sheet.write(2 + _INDENT * indented, y, text, color=GREY if indented else INK)
    shown = [(place, row) for key, place in places.items() for row in by_line[key]]
    for column, name in enumerate(names):
        x = left + step * column + _GAP / 2
        sheet.heading(x + (step - _GAP) / 2, name)
        axes = sheet.panel(x, HEADING, step - _GAP, height)
        _frame(axes, scale, margin, len(labels), list(places.values()))
        _estimates(axes, [(place, row) for place, row in shown if row["comparison"] == name])

    title = (
        f"Difference in {phrases.metric_name(rows[0]['metric'])} on new data, with its "
        f"{level(alpha)} interval. Shaded: the margin, \N{PLUS-MINUS SIGN}{margin:g}."
    )
    sheet.write(width / 2, HEADING + height + 24, title, ha="center")
    seen = {phrases.verdict(row) for _, row in shown}
    sheet.key(HEADING + height + 40, {name: m for name, m in VERDICTS.items() if name in seen})
    return sheet


def _lines(
    keys: Sequence[tuple[str, str]],
) -> tuple[list[tuple[str, bool]], dict[tuple[str, str], int]]:
    """Each line's label and whether it is indented, and the line of each dataset and setting."""
    labels, places, last = [], {}, None
    for dataset, setting in keys:
        if dataset != last:
            labels += [(text, False) for text in wrap(dataset, _LABEL) or [""]]
        labels += [(text, True) for text in wrap(setting, _LABEL)]
        places[dataset, setting], last = len(labels) - 1, dataset
    return labels, places


def _frame(axes: Axes, scale: Scale, margin: float, lines: int, used: Sequence[int]) -> None:
    axes.set(xlim=(scale.low, scale.high), ylim=(lines - 0.5, -0.5), yticks=[])
    set_ticks(axes.xaxis, scale.ticks())
    axes.spines["left"].set_visible(False)
    axes.axvspan(-margin, margin, color=BAND, linewidth=0, zorder=0)
    guides = [[(scale.low, place), (scale.high, place)] for place in used]
    axes.add_collection(LineCollection(guides, colors=RULE, linewidths=0.3, zorder=1))
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=1)


def _estimates(axes: Axes, placed: Sequence[tuple[int, Row]]) -> None:
    for verdict, mark in VERDICTS.items():
        if own := [(place, row) for place, row in placed if phrases.verdict(row) == verdict]:
            _intervals(axes, own, mark)


def _intervals(axes: Axes, placed: Sequence[tuple[int, Row]], mark: Mark) -> None:
    bars = [[(row["ci_low"], place), (row["ci_high"], place)] for place, row in placed]
    axes.add_collection(LineCollection(bars, colors=mark.colour, linewidths=1.2, zorder=2))
    add_marks(axes, [row["difference"] for _, row in placed], [place for place, _ in placed], mark)
