"""Find the header and the first row of data in the top rows of a text file or sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.labels import is_number, tidy
from synthtrial.datasets.reading import numerals

Row = Sequence[str]

_COLUMNS = 200  # of a wide table, the first and the last so many are looked at
_TOP = 60  # the header is among so many rows


@dataclass(frozen=True)
class Layout:
    """Rows count from 0. `header` is None if the columns have no names."""

    header: int | None
    start: int

    def describe(self, rows: Sequence[Row], lines: Sequence[int]) -> dict[str, str]:
        """For `Table.reading`. `lines` holds each row's line in the file."""
        reading = {"header": "none" if self.header is None else f"line {lines[self.header]}"}
        skipped = [at for at in range(self.start) if at != self.header and any(rows[at])]
        if skipped:
            first = next(filter(None, rows[skipped[0]]))[:40]
            more = f" and {len(skipped) - 1} more above the data" if skipped[1:] else ""
            reading["skipped"] = f'line {lines[skipped[0]]} ("{first}"){more}'
        return reading


def find_layout(rows: Sequence[Row], lines: Sequence[int], config: DatasetConfig) -> Layout:
    """`rows` hold stripped cells. A row that may be data is never skipped."""
    if config.header and config.header is not True:
        if config.header not in lines:
            raise UserError(f"no header can be at line {config.header}. Set `header`.")
        header = lines.index(config.header)
        return Layout(header, _Top(rows, config).after(header))
    top = _Top(rows, config)
    full = [at for at in range(min(len(rows), _TOP)) if top.is_full(at)]
    first = full[0] if full else next((at for at, row in enumerate(rows) if any(row)), 0)
    # A title can be as wide as the table. The row that names the label is then the header.
    for at in full[:10] if config.header is not False else ():
        if top.names_label(at):
            return Layout(at, top.after(at))
        if not top.is_wordy(at) and len(rows[at]) >= len(top.body[-1]):
            break
    if config.header is None:
        headed = top.is_header(first)
        if headed is None:
            raise UserError(
                f"cannot tell whether line {lines[first]} holds column names or data. "
                "Set `header` to true or false."
            )
    else:
        headed = bool(config.header)
    if not headed:
        return Layout(None, next((at for at in range(first) if top.may_be_data(at)), first))
    for at in full[1:]:
        fuller = sum(map(bool, rows[at])) > sum(map(bool, rows[first]))
        if not top.is_wordy(at) or not (fuller or not any(rows[at - 1])):
            break
        first = at
    return Layout(first, top.after(first))


class _Top:
    """What the lower rows say about each column, to judge the upper rows by."""

    def __init__(self, rows: Sequence[Row], config: DatasetConfig) -> None:
        self.rows, self.config = rows, config
        self.blank = {"", *numerals.MISSING, *numerals.MISSING_NUMBER, *(config.missing or ())}
        filled = [row for row in rows if any(row)]
        self.body = filled[len(filled) // 2 :][-40:]
        width = max(map(len, self.body), default=0)
        seen = [at for at in range(width) if at < _COLUMNS or at >= width - _COLUMNS]
        self.used = [at for at in seen if any(_cell(row, at) for row in self.body)]

    @cached_property
    def numeric(self) -> list[int]:
        def votes(column: int) -> int:
            cells = [cell for row in self.body if (cell := _cell(row, column)) not in self.blank]
            return sum(1 if numerals.is_numeral(cell) else -1 for cell in cells)

        return [column for column in self.used if votes(column) > 0]

    def kinds(self, at: int) -> tuple[list[str], list[str]]:
        """The numbers and the words that a row has in the numeric columns."""
        cells = [
            c for column in self.numeric if (c := _cell(self.rows[at], column)) not in self.blank
        ]
        numbers = [cell for cell in cells if numerals.is_numeral(cell)]
        return numbers, [cell for cell in cells if not numerals.is_numeral(cell)]

    def is_full(self, at: int) -> bool:
        row = self.rows[at]
        # A saved index has no name.
        filled = sum(bool(_cell(row, column)) or column == 0 for column in self.used)
        comment = row[:1] and row[0].startswith("#") and len(row) != len(self.body[-1])
        return any(row) and not comment and filled > 0.6 * len(self.used)

    def is_wordy(self, at: int) -> bool:
        numbers, words = self.kinds(at)
        return bool(words) and not numbers

    def may_be_data(self, at: int) -> bool:
        numbers, words = self.kinds(at)
        return len(numbers) > len(words) or (not words and any(self.recurring(at)))

    def recurring(self, at: int) -> list[bool]:
        """For each text column whose cells repeat, whether this row's cell comes again."""
        answers = []
        for column in set(self.used).difference(self.numeric):
            below = [cell for row in self.rows[at + 1 :] if (cell := _cell(row, column))]
            if len(set(below)) < len(below) and (cell := _cell(self.rows[at], column)):
                answers.append(cell in below)
        return answers

    def names_label(self, at: int) -> bool:
        label = "label" if self.config.label is None else tidy(str(self.config.label))
        cells = self.rows[at] if self.config.label else [cell.lower() for cell in self.rows[at]]
        if is_number(label) or label not in cells:
            return False
        return self.is_wordy(at) or not any(self.recurring(at))

    def is_header(self, at: int) -> bool | None:
        numbers, words = self.kinds(at)
        recurring = self.recurring(at)
        if len(words) > len(numbers) and (len(words) > 1 or not any(recurring)):
            return True
        if any(recurring):
            return False if self.numeric or sum(recurring) > len(recurring) / 2 else None
        if not self.numeric:
            return True
        # Names can be numbers: pandas' 0, 1, 2, or years, or wavelengths.
        rising = self._rises(at) and not any(map(self._rises, range(at + 1, len(self.rows))[:5]))
        if rising and (recurring or words or numbers == list(map(str, range(len(numbers))))):
            return True
        many = len(numbers) > 4
        return None if words or (rising and many) or (recurring and self._sorted_words()) else False

    def _rises(self, at: int) -> bool:
        numbers = [float(text) for text in self.kinds(at)[0] if is_number(text)]
        steps = {round(b - a, 9) for a, b in pairwise(numbers)}
        steady = len(steps) == 1 and len(numbers) > 2 and 0 not in steps
        return steady or (len(numbers) > 9 and (min(steps) > 0 or max(steps) < 0))

    def _sorted_words(self) -> bool:
        """Whether the text columns have so few values that a new one at the top is suspect."""
        text = set(self.used).difference(self.numeric)
        return any(len({_cell(row, c) for row in self.body}) <= len(self.body) / 5 for c in text)

    def after(self, header: int) -> int:
        """The first row of data: rows of units or dashes under the header are passed over."""
        at = header + 1
        while at < min(len(self.rows) - 1, header + 4):
            numbers, words = self.kinds(at)
            units = len(words) > 1 and not numbers and not any(self.recurring(at))
            if any(self.rows[at]) and not units:
                break
            at += 1
        return at


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""
