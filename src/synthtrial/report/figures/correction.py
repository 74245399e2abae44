"""Each family's p-values by rank, beside the thresholds that the correction holds them to."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from synthtrial.inference.multiplicity import next_level
from synthtrial.report.figures.palette import BLUE, GREY, INK, VERMILION, Mark
from synthtrial.report.figures.sheet import (
    HEADING,
    SIZE,
    WIDTH,
    Sheet,
    add_marks,
    set_ticks,
    styled,
)
from synthtrial.report.text import phrases
from synthtrial.report.text.findings import TESTS, fate
from synthtrial.report.text.phrases import Row

_FATES = {
    "kept": Mark(BLUE, "o"),
    "removed": Mark(VERMILION, "X"),
    "never significant": Mark(GREY, "o", filled=False),
}
_THRESHOLD: dict[str, Any] = {"color": INK, "linewidth": 0.8}
_ALPHA: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": ":"}
_LEFT, _GAP, _HEIGHT = 58, 14, 78
_MOST_MARKS = 400  # of one fate in one panel, where more would only lie on top of each other


@styled()
def correction_figure(rows: Sequence[Row], alpha: float, correction: str) -> Sheet:
    families = phrases.families(rows)
    largest = max(map(len, families.values()))
    floor = math.floor(math.log10(next_level(np.ones(largest), alpha, correction))) - 1
    step, bottom = (WIDTH - _LEFT) / len(families), HEADING + len(TESTS) * (_HEIGHT + 10)
    sheet = Sheet(WIDTH, bottom + 42)
    for column, name in enumerate(families):
        sheet.heading(_LEFT + step * column + (step - _GAP) / 2, name)
    for line, (test, title) in enumerate(TESTS.items()):
        top = HEADING + line * (_HEIGHT + 10) + 2
        sheet.write(8, top + _HEIGHT / 2, f"p {title}", rotation=90, ha="center", va="center")
        for column, family in enumerate(families.values()):
            left = _LEFT + step * column
            axes = sheet.panel(left, top, step - _GAP, _HEIGHT)
            _frame(axes, len(family), floor, first=column == 0, last=line == len(TESTS) - 1)
            _thresholds(axes, len(family), alpha, correction)
            tally = _findings(axes, family, test, alpha, floor)
            sheet.write(left + step - _GAP, top + _HEIGHT - 7, tally, ha="right", size=SIZE - 1)
    sheet.write((WIDTH + _LEFT) / 2, bottom + 15, "Rank of the p-value in its family", ha="center")
    lines = {f"{phrases.CORRECTIONS[correction]} threshold": _THRESHOLD, f"p = {alpha:g}": _ALPHA}
    sheet.key(bottom + 32, {**_FATES, **lines})
    return sheet


def _frame(axes: Axes, size: int, floor: int, first: bool, last: bool) -> None:
    padding = max(0.5, size / 25)
    axes.set(xlim=(1 - padding, size + padding), ylim=(1.1 * floor, -0.08 * floor))
    ranks = range(1, size + 1) if size <= 6 else (1, size // 2, size)
    set_ticks(axes.xaxis, {rank: f"{rank:,}" for rank in ranks} if last else {})
    powers = {power: f"{10.0**power:g}" for power in range(0, floor, -1)}
    powers[floor] = f"\N{LESS-THAN OR EQUAL TO}{10.0**floor:g}"
    set_ticks(axes.yaxis, powers if first else {})


def _thresholds(axes: Axes, size: int, alpha: float, correction: str) -> None:
    ranks = np.unique(np.r_[np.geomspace(1, size, 30), np.linspace(1, size, 30)].round())
    # A rank's threshold is what it must reach once all the ranks before it are significant.
    q_values = (np.where(np.arange(1, size + 1) < rank, 0.0, 1.0) for rank in ranks)
    levels = [math.log10(next_level(q, alpha, correction)) for q in q_values]
    axes.axhline(math.log10(alpha), **_ALPHA)
    axes.plot([0.7, *ranks, size + 0.3], [levels[0], *levels, levels[-1]], **_THRESHOLD)


def _findings(axes: Axes, family: Sequence[Row], test: str, alpha: float, floor: int) -> str:
    """Draw the p-values, and say how many findings were kept and removed."""
    column = f"p_{test}"
    ranked = sorted((row for row in family if not math.isnan(row[column])), key=lambda r: r[column])
    points: dict[str, list[tuple[int, float]]] = {name: [] for name in _FATES}
    for rank, row in enumerate(ranked, 1):
        points[fate(row, test, alpha)].append((rank, math.log10(max(row[column], 10.0**floor))))
    for name, own in points.items():
        if own:
            x, y = zip(*own[:: math.ceil(len(own) / _MOST_MARKS)], strict=True)
            size = (4.2 if len(family) <= 30 else 2.6) + (name == "removed")
            add_marks(axes, x, y, _FATES[name], ms=size, mew=0.6)
    return f"{len(points['kept']):,} kept, {len(points['removed']):,} removed"
