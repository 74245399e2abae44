"""How a text file separates and quotes its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.numerals import is_numeral

# On a tie the earlier one wins, since numbers and names hold the later ones more often.
NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces", ",": "commas"}
_UNSPLIT = re.compile(r"[\t;|,]|\d +[-+.\d]")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'

    def records(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each record with its first line, counted from 1."""
        if self.delimiter == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        reader = csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        line = 1
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1


def find_dialect(lines: list[str], config: DatasetConfig) -> Dialect:
    """The delimiter that parts the lines most evenly, and leaves no cell looking unsplit."""
    filled = [line for line in lines if line.strip()]
    sample = [line for line in filled if not line.startswith("#")] or filled
    sample = sample[-max(3, min(60, 200_000 // len(sample[-1]))) :]
    seen = "".join(sample).replace("\t", "\t ")
    marks = [config.delimiter] if config.delimiter else [mark for mark in NAMES if mark in seen]
    for mark in marks:
        if mark != " " and (cells := sample[-1].count(mark)) > limits.COLUMNS:
            raise UserError(
                f"has {cells:,} columns, and the limit is {limits.COLUMNS:,}. Use fewer columns."
            )
    single = re.compile(r"(^|[\t;|, ])'[^']*'($|[\t;|, ])", re.MULTILINE)
    quoted = not any('"' in line for line in filled) and single.search("".join(filled[:3]))
    dialects = [Dialect(mark, "'" if quoted else '"') for mark in marks]
    if config.delimiter:
        return dialects[0]
    one_column = Dialect("\x1f")
    if (
        all(is_numeral(line.strip()) and " " not in line.strip() for line in sample[1:])
        and "," in marks
    ):
        if config.decimal == ",":
            return one_column
        if "," not in filled[0] and not config.decimal:
            raise UserError(
                "its commas may part cells or mark decimals. Set `delimiter` or `decimal`."
            )
    scores = {dialect.delimiter: _score(dialect, sample) for dialect in dialects}
    # Blanks also part the words within cells. They win over tabs only where runs of tabs line up
    # the columns, which leaves more uneven lines than a title does.
    tabs, blanks = (scores.get(mark, (0, 0))[0] * len(sample) for mark in "\t ")
    if tabs and blanks < tabs + 1.5:
        scores.pop(" ", None)
    best = max(scores, key=lambda mark: sum(scores[mark]), default="")
    return Dialect(best, dialects[0].quote) if best and scores[best][0] else one_column


def usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest length of a row, and on a tie the larger."""
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _score(dialect: Dialect, sample: list[str]) -> tuple[float, float]:
    """The share of rows of the usual width, and the share of their cells that look whole."""
    rows = [cells for _, cells in dialect.records(sample)]
    width = usual_width(rows)
    if width == 1:
        return 0, 0
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even[-10:] for cell in row[:100]]
    split = sum(
        not _UNSPLIT.search(cell) or (is_numeral(cell) and cell[-1] != ",") for cell in cells
    )
    return len(even) / len(rows), split / len(cells)
