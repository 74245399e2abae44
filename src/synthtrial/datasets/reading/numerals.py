"""Numbers as people write them: decimal commas, thousands marks, units and signs."""

import re
from collections.abc import Iterable
from math import inf

MISSING = ("?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>", "\\N")
# These can be categories, so they are empty cells only among numbers.
MISSING_NUMBER = {"-", "--", "\u2013", "\u2014", ".", "na", "n/a", "n.a.", "nan", "null"}


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '\u2019]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:{digits})(?:[eEdD][+-]?\d+)?", re.ASCII)


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_PLAIN = {
    ".": str.maketrans("dD", "ee", ", '\u2019"),
    ",": str.maketrans(",dD", ".ee", ". '\u2019"),
}
_INFINITE = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_MINUS_LAST = re.compile(r"\d[\d.,]{0,30}[.,]\d{1,20}-")  # as ledgers write it; "3-" may be a grade
_TOUCHING_UNIT = re.compile(r"([.,]\d{1,20})([^\W\d_]{1,5})$")
_WITH_UNIT = re.compile(r"([+-]?)([$€£¥] ?)?(.*?[\d)])( ?[%$€£¥]| ?°[CF]?| [^\W\d][^\d\s]{0,7})?")


def split_unit(text: str) -> tuple[str, str]:
    """Part "5.1 cm", "-$3", "(3)" or "2.5-" into a signed numeral and its unit."""
    text = text.replace("\u2212", "-")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif _MINUS_LAST.fullmatch(text):
        text = "-" + text[:-1]
    # Only a fraction may touch its unit: "2B" and "3rd" are names.
    text = _TOUCHING_UNIT.sub(r"\1 \2", text)
    if len(text) > 60 or not (parts := _WITH_UNIT.fullmatch(text)):
        return text, ""
    return parts[1] + parts[3], ((parts[2] or "") + (parts[4] or "")).strip()


def parse(numeral: str, decimal: str) -> float | None:
    if _NUMERALS[decimal].fullmatch(numeral):
        return float(numeral.translate(_PLAIN[decimal]))
    if _INFINITE.fullmatch(numeral):
        return -inf if numeral.startswith("-") else inf
    return None


def is_numeral(text: str) -> bool:
    numeral = split_unit(text)[0]
    return any(parse(numeral, mark) is not None for mark in ".,")


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that most of these cells prove, if any does: "1,5" does, and "1,500" does not."""
    lead = 0
    for text in texts:
        if "," in text or "." in text:
            numeral = split_unit(text)[0]
            lead += (parse(numeral, ".") is None) - (parse(numeral, ",") is None)
            if abs(lead) > 200:
                break
    return None if lead == 0 else "," if lead > 0 else "."
