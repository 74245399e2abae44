"""Counts, lists, numbers and tables in plain text, for messages and summaries alike."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import fill

WIDTH = 100
_LONGEST_NAME = 60


def listed(items: Iterable[object], last: str = "and", most: int | None = None) -> str:
    """As in `a, b and c`, or `a, b and 7 more` past `most` items."""
    texts = list(map(str, items))
    if most is not None and len(texts) > most:
        texts[most:] = [f"{len(texts) - most:,} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if texts[1:] else "".join(texts)


def quoted(name: object) -> str:
    return f'"{name[:_LONGEST_NAME]}"' if isinstance(name, str) else str(name)


def listing(names: Iterable[object], most: int = 8) -> str:
    """Users' names, in quotes."""
    return listed((quoted(str(name)) for name in names), most=most)


def named(noun: str, names: Collection[object]) -> str:
    """As in `classes "a" and "b"`."""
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
