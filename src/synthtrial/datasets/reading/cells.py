"""Decide whether a column of text holds numbers, categories or dates."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.datasets.labels import spelling, tidy
from synthtrial.datasets.reading import numerals
from synthtrial.datasets.reading.raw_table import Table

DATE = "a date or time"
NESTED = "neither numbers nor text"
_FEW_NUMBERS = 10  # more distinct numbers than this are measurements, whatever stands among them
_FEW_CODES = 30  # whole numbers that were stored as text are codes, up to this many
_RARE = 0.05
_PROBE = 1000  # so many distinct cells show whether a column has any numbers or dates
_TICKET = re.compile(r"(?=.*[^\W\d])(?=.*\d{3})\w")
_MONTH = r"(19|20)\d\d-(0[1-9]|1[0-2])"
_DAY = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
_NAMED_DAY = r"\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d\d(\d\d)?|[^\W\d]{3,9}\.? \d\d?, \d{4}"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M)?( ?(Z|UTC|[+-]\d\d:?(\d\d)?))?"
_DATE = re.compile(rf"({_DAY}|{_NAMED_DAY})([ T]{_TIME})?|{_TIME}|{_MONTH}")


@dataclass(frozen=True)
class Style:
    """How a source writes its cells."""

    decimal: str | None = None
    missing: tuple[str, ...] | None = None
    typed: bool = True  # the format tells text from numbers, so digits as text were meant as codes
    usual_decimal: str | None = None  # the mark seen elsewhere in the file

    @property
    def empty_words(self) -> set[str]:
        return {"", *(numerals.MISSING if self.missing is None else self.missing)}

    @property
    def empty_numbers(self) -> set[str]:
        """In lower case, what else stands for an empty cell in a column of numbers."""
        return {*numerals.MISSING_NUMBER, "none"} if self.missing is None else set()


def set_categories(table: Table, column: int, codes: Ints, texts: Sequence[object]) -> None:
    """Store `texts[codes]` as categories. The code -1 marks an empty cell."""
    spellings = [spelling(text) for text in texts]
    words = list(dict.fromkeys(text for text in spellings if text is not None))
    index: dict[str | None, int] = {word: position for position, word in enumerate(words)}
    table.values[:, column] = np.array([index.get(s, np.nan) for s in [*spellings, None]])[codes]
    table.words[column] = words


def respell(table: Table, column: int, names: Mapping[str, str]) -> None:
    """Store any column as categories, of which those in `names` get their new name."""
    codes, texts = table.texts(column)
    set_categories(table, column, codes, [names.get(text or "", text) for text in texts])
    table.strays.pop(column, None)


def set_text(
    table: Table, column: int, codes: Ints, cells: Sequence[str | float], style: Style
) -> None:
    """Store `cells[codes]` as what it holds. Each distinct cell is looked at once."""
    empty = style.empty_words
    texts = ["" if (text := tidy(str(cell))) in empty else text for cell in cells]
    probe = texts[:: 1 + len(texts) // _PROBE]
    dated = sum(_DATE.fullmatch(text) is not None for text in probe)
    if dated > sum(map(bool, probe)) / 2:
        table.unused[column] = DATE
    if column in table.unused or not any(map(numerals.is_numeral, probe)):
        set_categories(table, column, codes, texts)
        return
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    written = [t if isinstance(cell, str) else "" for t, cell in zip(texts, cells, strict=True)]
    numbers, unit, doubt = _numbers(written, style)
    for at, cell in enumerate(cells):
        if not isinstance(cell, str):
            numbers[at] = cell
    numeric = ~np.isnan(numbers)
    # Among a few codes, "none" is one more.
    blank = style.empty_numbers - (set() if _measured(numbers) else {"none"})
    wordy = ~numeric & np.array([bool(t) and t.lower() not in blank for t in texts], bool)
    if _holds_tickets(texts, numbers, wordy):
        set_categories(table, column, codes, texts)
        return
    if not _holds_numbers(numbers, wordy, counts) or _holds_codes(texts, numbers, wordy, style):
        set_categories(table, column, codes, texts)
        if wordy.any():
            table.remarks[column] = "holds both numbers and words, and is read as categories"
        return
    table.values[:, column] = np.append(numbers, np.nan)[codes]
    if wordy.any():
        rows = np.flatnonzero(np.append(wordy, False)[codes]).tolist()
        table.strays[column] = {row: texts[codes[row]] for row in rows}
    if doubt:
        table.doubts[column] = doubt
    if unit:
        table.remarks[column] = f'is read as numbers, without its unit "{unit}"'


def _numbers(texts: list[str], style: Style) -> tuple[Floats, str, str]:
    """Each text's number or NaN, the column's unit, and a doubt about its decimal mark."""
    parts = [numerals.split_unit(text) for text in texts]
    mark = style.decimal or numerals.decimal_mark(texts) or style.usual_decimal
    numbers = np.array([numerals.parse(numeral, mark or ".") for numeral, _ in parts], float)
    found = [parts[at] for at in np.flatnonzero(~np.isnan(numbers)).tolist()]
    if not found:
        return numbers, "", ""
    unit = Counter(unit for _, unit in found).most_common(1)[0][0]
    numbers[[other != unit for _, other in parts]] = np.nan
    doubt = ""
    if mark is None and (example := next((n for n, _ in found if "," in n), None)):
        doubt = f'has "{example}", whose comma may mark decimals or thousands. Set `decimal`'
    return numbers / 100 if unit == "%" else numbers, unit, doubt


def _measured(numbers: Floats) -> bool:
    finite = numbers[np.isfinite(numbers)]
    return bool(len(finite) > _FEW_NUMBERS or (finite % 1).any())


def _holds_numbers(numbers: Floats, wordy: Bools, counts: Ints) -> bool:
    """Whether the words, if any, are strays among numbers. "2, 4, more" are categories."""
    numeric = ~np.isnan(numbers)
    in_numbers, in_words = counts[numeric].sum(), counts[wordy].sum()
    if np.isinf(numbers).sum() == numeric.sum() and in_words:
        return False
    if _measured(numbers):
        return bool(numeric.sum() > wordy.sum() or in_numbers > in_words)
    return bool(in_words <= max(1, _RARE * in_numbers) and in_words < in_numbers)


def _holds_tickets(texts: list[str], numbers: Floats, wordy: Bools) -> bool:
    """Whether the column holds codes such as "A/5 2171", of which some happen to be all digits."""
    words = [texts[at] for at in np.flatnonzero(wordy).tolist()]
    codes = sum(bool(_TICKET.match(word)) and not numerals.is_numeral(word) for word in words)
    digits = (texts[at] for at in np.flatnonzero(~np.isnan(numbers)).tolist())
    return codes >= max(3, 0.8 * len(words), len(texts) / 50) and all(map(str.isdecimal, digits))


def _holds_codes(texts: list[str], numbers: Floats, wordy: Bools, style: Style) -> bool:
    """Whether a column of digits is text all the same: codes, or too long for a float."""
    digits = [text for text, number in zip(texts, numbers, strict=True) if not np.isnan(number)]
    if not all(text.isdecimal() for text in digits):
        return False
    too_long = np.nanmax(numbers) >= 2**53
    return bool(too_long or (style.typed and len(digits) <= _FEW_CODES and not wordy.any()))
