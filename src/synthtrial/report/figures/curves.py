"""Each arm's mean score against the amount of generated rows, or of real rows."""

import math
from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from synthtrial.base.wording import level
from synthtrial.config.arms import AMOUNTS, COMPARISONS
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.report.figures.palette import ARMS, GREY
from synthtrial.report.figures.scales import Scale
from synthtrial.report.figures.sheet import (
    SIZE,
    WIDTH,
    Sheet,
    add_marks,
    set_ticks,
    styled,
    text_width,
)
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row

_TITLES = {"per_class": "Generated rows per class", "real_fraction": "Share of real training rows"}
_LEFT, _TICKS, _HEIGHT, _TITLE_LINE = 14, 34, 84, 9.5
_MOST_TICKS = 12
_SHIFTS = {
    "mixed": -1,
    "generated": 1,
    "real": 0,
    "control": 0,
}  # keeps equal scores from hiding each other


@styled()
def curves_figure(rows: Sequence[Row], amount: str, alpha: float, page: slice) -> Sheet:
    """A panel for each dataset and each choice of the other swept keys in `page`."""
    others = [column for column in phrases.swept_columns(rows) if column != amount]
    by_panel: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        by_panel.setdefault((row["dataset"], phrases.setting_name(row, others)), []).append(row)
    panels = list(by_panel)[page]
    amounts = sorted({row[amount] for row in rows}, key=_order)
    columns = 2 if len(panels) in (2, 4) else min(len(panels), 3)
    width = (WIDTH - _LEFT - 8) / columns - _TICKS
    titles = [(_lines(dataset, width), _lines(setting, width)) for dataset, setting in panels]
    above = 6 + _TITLE_LINE * max(len(first) + len(second) for first, second in titles)
    ticks = _amount_ticks(amounts)
    widest = text_width(ticks.values(), SIZE - 1)
    upright = (widest + 2) * len(ticks) > width
    step = above + _HEIGHT + 10 + (widest if upright else SIZE)
    bottom = step * math.ceil(len(panels) / columns)
    sheet = Sheet(WIDTH, bottom + 34)
    for place, (key, (name, setting)) in enumerate(zip(panels, titles, strict=True)):
        x, y = _LEFT + _TICKS + (width + _TICKS) * (place % columns), step * (place // columns)
        for line, text in enumerate([*name, *setting], 1):
            style: dict[str, Any] = {"color": GREY, "size": SIZE - 1} if line > len(name) else {}
            sheet.write(x, y + _TITLE_LINE * line - 1, text, **style)
        axes = sheet.panel(x, y + above, width, _HEIGHT)
        axes.set_xlim(-0.5, len(amounts) - 0.5)
        set_ticks(axes.xaxis, ticks, rotation=90 * upright)
        _arms(axes, by_panel[key], amount, amounts)
    metric = phrases.metric_names(rows) if len({row["metric"] for row in rows}) == 1 else "score"
    sheet.write(7, bottom / 2, f"Mean {metric}", rotation=90, ha="center", va="center")
    sheet.write((WIDTH + _TICKS) / 2, bottom + 6, _TITLES[amount], ha="center")
    arms = {arm for row in rows for arm in COMPARISONS[row["comparison"]]}
    key_entries: dict[str, Any] = {arm: mark for arm, mark in ARMS.items() if arm in arms}
    if "real" in arms:
        bars = f"{level(alpha)} interval of the gap to real, on new data"
        key_entries[bars] = {"color": GREY, "linewidth": 0.8}
    sheet.key(bottom + 23, key_entries)
    return sheet


def _is_number(amount: Any) -> bool:
    return amount not in AMOUNTS


def _order(amount: Any) -> tuple[float, str]:
    return float(amount) if _is_number(amount) else math.inf, str(amount)


def _lines(text: str, width: float) -> list[str]:
    return wrap(text, max(int(len(text) * width / text_width([text])), 1)) if text else []


def _amount_ticks(amounts: Sequence[Any]) -> dict[int, str]:
    labels = [
        f"{100 * a:g}%" if isinstance(a, float) else f"{int(a):,}" if _is_number(a) else a
        for a in amounts
    ]
    return dict(list(enumerate(labels))[:: -math.ceil(len(labels) / _MOST_TICKS)])


def _arms(axes: Axes, rows: Sequence[Row], amount: str, amounts: Sequence[Any]) -> None:
    means: dict[str, dict[int, float]] = {}
    bars: dict[str, dict[int, list[float]]] = {}
    for row in (row for row in rows if row["verdict"] != "failed"):
        place, (first, second) = amounts.index(row[amount]), COMPARISONS[row["comparison"]]
        means.setdefault(first, {})[place] = row["mean_a"]
        means.setdefault(second, {})[place] = row["mean_b"]
        if second == "real":
            most = 1 if METRICS[row["metric"]].sign > 0 else math.inf
            ends = [min(row["mean_b"] + row[end], most) for end in ("ci_low", "ci_high")]
            bars.setdefault(first, {})[place] = ends
    for arm, by_place in means.items():
        mark, shift = ARMS[arm], _SHIFTS[arm] * min(0.035 * len(amounts), 0.2)
        x, y = zip(
            *((place + shift, mean) for place, mean in sorted(by_place.items())), strict=True
        )
        numbers = sum(_is_number(amounts[place]) for place in by_place)
        axes.plot(x[:numbers], y[:numbers], color=mark.colour, linewidth=1.1)
        add_marks(axes, x, y, mark, ms=3.2)
        lines = [[(at + shift, end) for end in ends] for at, ends in bars.get(arm, {}).items()]
        axes.add_collection(LineCollection(lines, colors=mark.colour, linewidths=0.7))
    heights = [mean for by_place in means.values() for mean in by_place.values()]
    scale = Scale.around(heights + [e for own in bars.values() for b in own.values() for e in b])
    axes.set_ylim(scale.low, scale.high)
    set_ticks(axes.yaxis, scale.ticks())
