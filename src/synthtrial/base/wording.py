"""Counts, lists, numbers and tables in plain text, for messages and summaries alike."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import fill

WIDTH = 100
_LONGEST_NAME = 60


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in `a, b and c`."""
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final


def shortened(items: Iterable[object], most: int) -> str:
    """As in `a, b, c`, or `a, b and 7 more`."""
    texts = list(map(str, items))
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")


def quoted(name: object) -> str:
    return f'"{name[:_LONGEST_NAME]}"' if isinstance(name, str) else str(name)


def listing(names: Iterable[object], most: int = 8) -> str:
    """Users' names, in quotes."""
    return shortened((quoted(str(name)) for name in names), most)


def named(noun: str, names: Collection[object]) -> str:
    """As in `classes "a", "b"`."""
    return f"{_inflected(noun, len(names))} {listing(names)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {_inflected(noun, count)}"


def level(alpha: float) -> str:
    return f"{100 * (1 - alpha):g}%"


def p_text(p: float) -> str:
    return f"{p:.4f}" if p >= 0.0001 else f"{p:.1e}"


def aligned(lines: Sequence[Sequence[str]], sides: str = "<>") -> str:
    """A table. `sides` has < or > for each column, and its last stands for all further ones."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    forms = [
        f"{side}{width}"
        for side, width in zip(sides.ljust(len(widths), sides[-1]), widths, strict=False)
    ]
    return "\n".join("  ".join(map(format, line, forms)).rstrip() for line in lines)


def printable(text: str) -> str:
    """A file's own control characters must not reach the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def wrapped(text: str) -> str:
    return fill(printable(text), WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _inflected(noun: str, count: int) -> str:
    return noun if count == 1 else noun + ("es" if noun.endswith("s") else "s")
