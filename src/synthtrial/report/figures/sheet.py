"""A matplotlib figure laid out by hand, in points from its top left corner.

Layout engines and automatic ticks would cost more than all the drawing.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from textwrap import wrap
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from synthtrial.base.wording import printable
from synthtrial.config.arms import COMPARISONS
from synthtrial.report.figures.palette import GREY, INK, WASH, Mark
from synthtrial.report.text.numbers import MINUS
from synthtrial.report.text.phrases import QUESTIONS

WIDTH = 468  # 6.5 inches, the text of a page with margins of an inch
SIZE = 8
LINE = 12
HEADING = 50  # the height of `Sheet.heading`

_FONT = "DejaVu Sans"  # comes with matplotlib, so the files are the same on every machine
_STYLE: dict[Any, Any] = {
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelsize": SIZE - 1 for axis in "xy"},
    **{f"{axis}tick.major.{key}": v for axis in "xy" for key, v in (("size", 2.5), ("pad", 2))},
    "svg.fonttype": "none",
    "svg.hashsalt": "synthtrial",
}
_FONT_TYPES = ("pdf.fonttype", "ps.fonttype")
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def styled() -> Iterator[None]:
    """The report's style, whatever the user's matplotlibrc says. Also works as a decorator."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


class Sheet(Figure):
    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width / 72, height / 72))
        self._width, self._height = width, height
        self._truetype = True

    def panel(self, left: float, top: float, width: float, height: float) -> Axes:
        x, y = self._at(left, top + height)
        return self.add_axes((x, y, width / self._width, height / self._height), facecolor="none")

    def write(self, x: float, y: float, text: str, **style: Any) -> None:
        """One line of text, centred on `y`."""
        shown = printable(text)
        fonts = _fonts(shown)
        self._truetype &= all(_file(name).lower().endswith(".ttf") for name in fonts[1:-1])
        # A ligature would make the PDF embed the font a second time, and embedding is slow.
        style = {"va": "center_baseline", "family": fonts, "fontfeatures": ["-liga"], **style}
        self.text(*self._at(x, y), shown, **style)

    def band(self, top: float, height: float) -> None:
        """A pale stripe across the sheet, behind all else."""
        corner = self._at(0, top + height)
        self.add_artist(Rectangle(corner, 1, height / self._height, color=WASH, lw=0, zorder=-1))

    def heading(self, x: float, comparison: str) -> None:
        """A comparison's question and its arms, centred on `x` at the top."""
        for line, text in enumerate(wrap(QUESTIONS[comparison], 18)):
            self.write(x, 9 + 10.5 * line, text, ha="center", size=SIZE)
        arms = f" {MINUS} ".join(COMPARISONS[comparison])
        self.write(x, 41, arms, ha="center", color=GREY, size=SIZE - 1)

    def key(self, y: float, entries: Mapping[str, Mark | dict[str, Any]]) -> None:
        """A centred line of samples and their names. A sample is a mark, or a line's style."""
        widths = [26 + text_width([name], SIZE - 1) for name in entries]
        x = (self._width - sum(widths)) / 2 + 6
        for (name, sample), width in zip(entries.items(), widths, strict=True):
            ends, style = ([5], _style(sample)) if isinstance(sample, Mark) else ([0, 10], sample)
            xs, ys = zip(*(self._at(x + end, y) for end in ends), strict=True)
            self.add_artist(Line2D(xs, ys, **style))
            self.write(x + 13, y, name, size=SIZE - 1)
            x += width

    def render(self, kind: str, **options: Any) -> bytes:
        """The figure as a file, with the same bytes on every run."""
        buffer = BytesIO()
        # Many journals refuse Type 3 fonts, but only a TrueType font can be embedded as Type 42.
        # The PDF backend splits fonts by the PostScript key, and each part is embedded anew.
        types: dict[Any, int] = dict.fromkeys(_FONT_TYPES, 42 if self._truetype else 3)
        with styled(), matplotlib.rc_context(types):
            self.savefig(buffer, format=kind, metadata=_UNDATED.get(kind), **options)
        return buffer.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """A notebook shows a plain Figure only once pyplot has been used."""
        return self.render("png", dpi=216), {"width": round(1.5 * self._width)}

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return x / self._width, 1 - y / self._height


def add_marks(axes: Axes, x: ArrayLike, y: ArrayLike, mark: Mark, **style: Any) -> None:
    axes.add_line(Line2D(x, y, zorder=3, **_style(mark) | style))


def set_ticks(axis: Any, ticks: Mapping[Any, str], **style: Any) -> None:
    axis.set_ticks(list(ticks), list(ticks.values()), **style)


def text_width(texts: Iterable[str], size: float = SIZE) -> float:
    """The width of the widest text."""
    return max(_width(printable(text), size) for text in set(texts))


def _width(text: str, size: float) -> float:
    font = FontProperties(family=_fonts(text), size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _style(mark: Mark) -> dict[str, Any]:
    face = mark.colour if mark.filled else "white"
    return {"color": mark.colour, "marker": mark.marker, "mfc": face, "ms": 4.2, "ls": "none"}


def _fonts(text: str) -> list[str]:
    """The report's font, then installed fonts for the letters that it lacks."""
    others = {_font_with(letter) for letter in text if not letter.isascii()} - {_FONT}
    return [_FONT, *sorted(others), "sans-serif"]


@cache
def _font_with(letter: str) -> str:
    # matplotlib's Last Resort font has a placeholder for every letter.
    names = {font.name for font in fontManager.ttflist if "Last Resort" not in font.name}
    for name in [_FONT, *sorted(names, key=lambda name: ("Sans" not in name, len(name), name))]:
        if get_font(_file(name)).get_char_index(ord(letter)):
            return name
    return _FONT


def _file(font: str) -> str:
    return findfont(FontProperties(family=[font]))
