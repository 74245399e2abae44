"""The forest plot: every difference on new data, with its interval and the margin."""

import math
from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from synthtrial.base.wording import level
from synthtrial.report.figures.palette import GREY, INK, RULE, VERDICTS, Mark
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

_LEAST_STEP = 92  # from one panel to the next
_GAP = 20  # room for two tick labels, one at the end of each panel
_INDENT = 8
_FOOT = 38
_LABEL = 30  # letters in a line
_TIGHT = 8.5  # from one line of a label to its next, so that they read as one
_WILD = 5  # times the median interval's reach, past which an interval is cut off
_KEY = 4  # verdicts in a line


class _Line(NamedTuple):
    texts: list[str]
    indented: bool
    top: float
    height: float
    rows: list[Row]  # none beside a dataset's name in a sweep


@styled()
def forest_figure(
    rows: Sequence[Row], alpha: float, margin: float, page: slice = slice(None)
) -> Sheet:
    """A line for each dataset and setting in `page`. A panel has one scale on all pages."""
    families, lines = phrases.families(rows), _lines(rows, page)
    left = max(text_width(line.texts) + _INDENT * line.indented for line in lines) + 4
    step = max((WIDTH - left) / len(families), _LEAST_STEP)
    width, height = left + step * len(families), lines[-1].top + lines[-1].height
    seen = {phrases.verdict(row) for line in lines for row in line.rows}
    key = [(name, mark) for name, mark in VERDICTS.items() if name in seen]
    sheet = Sheet(width, HEADING + height + _FOOT + LINE * math.ceil(len(key) / _KEY))

    for place, line in enumerate(line for line in lines if line.rows):
        if place % 2 == 0:
            sheet.band(HEADING + line.top, line.height)
    for line in lines:
        first = HEADING + line.top + (line.height - _TIGHT * (len(line.texts) - 1)) / 2
        for place, text in enumerate(line.texts):
            colour = GREY if line.indented else INK
            sheet.write(2 + _INDENT * line.indented, first + _TIGHT * place, text, color=colour)
    for column, (name, family) in enumerate(families.items()):
        x, scale = left + step * column + _GAP / 2, _scale(family, margin)
        sheet.heading(x + (step - _GAP) / 2, name)
        axes = sheet.panel(x, HEADING, step - _GAP, height)
        _frame(axes, scale, margin, height)
        placed = [
            (o.top + o.height / 2, r) for o in lines for r in o.rows if r["comparison"] == name
        ]
        for verdict, mark in VERDICTS.items():
            if own := [(y, phrases.gain(r)) for y, r in placed if phrases.verdict(r) == verdict]:
                _intervals(axes, scale, own, mark)

    title = (
        f"The first arm's gain on new data, with its {level(alpha)} interval. Shaded: the margin, "
        f"\N{PLUS-MINUS SIGN}{margin:g}."
    )
    sheet.write(width / 2, HEADING + height + 24, title, ha="center")
    for line_number, start in enumerate(range(0, len(key), _KEY)):
        sheet.key(HEADING + height + 40 + LINE * line_number, dict(key[start : start + _KEY]))
    return sheet


def _lines(rows: Sequence[Row], page: slice) -> list[_Line]:
    swept = phrases.swept_columns(rows)
    by_line: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        by_line.setdefault((row["dataset"], phrases.setting_name(row, swept)), []).append(row)
    shown = list(by_line.items())[page]
    lines: list[_Line] = []
    last, least = None, LINE if len(shown) > 12 else 16

    def add(label: str, indented: bool, own: list[Row]) -> None:
        texts, top = wrap(label, _LABEL), lines[-1].top + lines[-1].height if lines else 0
        lines.append(_Line(texts, indented, top, least + _TIGHT * (len(texts) - 1), own))

    for (dataset, setting), own in shown:
        if swept and dataset != last:
            add(dataset, False, [])
        add(setting or dataset, bool(swept), own)
        last = dataset
    return lines


def _scale(family: Sequence[Row], margin: float) -> Scale:
    """Wide enough for all but the wild intervals, which would flatten the rest."""
    ends = np.array(
        [phrases.gain(row)[1:] for row in family if row["verdict"] != "failed"] or [(0, 0)]
    )
    most = max(_WILD * np.quantile(np.abs(ends).max(axis=1), 0.5, method="lower"), 2 * margin)
    return Scale.around([-margin, margin, *ends.clip(-most, most).ravel()])


def _frame(axes: Axes, scale: Scale, margin: float, height: float) -> None:
    axes.set(xlim=(scale.low, scale.high), ylim=(height, 0), yticks=[])
    set_ticks(axes.xaxis, scale.ticks(3))
    axes.spines["left"].set_visible(False)
    axes.axvspan(-margin, margin, color=RULE, alpha=0.5, linewidth=0, zorder=0)
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=1)


def _intervals(
    axes: Axes, scale: Scale, placed: Sequence[tuple[float, tuple[float, ...]]], mark: Mark
) -> None:
    """An arrowhead at the edge stands for whatever lies beyond it."""
    heights, (gains, lows, highs) = (
        np.array([y for y, _ in placed]),
        np.array([g for _, g in placed]).T,
    )
    bars = [[(low, y), (high, y)] for y, low, high in zip(heights, lows, highs, strict=True)]
    axes.add_collection(LineCollection(bars, colors=mark.colour, linewidths=1.2, zorder=2))
    add_marks(axes, gains, heights, mark)
    for edge, beyond, head in (
        (scale.low, lows < scale.low, "3"),
        (scale.high, highs > scale.high, "4"),
    ):
        if beyond.any():
            arrow = Mark(mark.colour, head)
            add_marks(axes, [edge] * beyond.sum(), heights[beyond], arrow, ms=8, clip_on=False)
