"""CSV, TSV and whitespace-separated text.

The top of the file gives the layout, and Arrow reads the rest. A file that Arrow cannot take as it
is, with uneven rows or cells of several lines, is first rewritten as an even one.
"""

import csv
import io
import re
from collections.abc import Iterator

import pyarrow as pa
from pyarrow import csv as arrow_csv

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.labels import tidy
from synthtrial.datasets.reading import numerals
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.arrow import from_arrow
from synthtrial.datasets.reading.formats.dialect import NAMES, Dialect, find_dialect, usual_width
from synthtrial.datasets.reading.formats.header import find_layout
from synthtrial.datasets.reading.formats.text import Text
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape


def read(text: Text, config: DatasetConfig) -> Table:
    head = [line.decode() for line in text.head]
    if not any(map(str.strip, head)):
        raise UserError("is empty. Save it again.")
    dialect = find_dialect(head, config)
    records = list(dialect.records(head))
    lines = [line for line, _ in records]
    width = usual_width(cells for _, cells in records[len(records) // 4 :])
    check_shape(text.line_count, width)
    rows = [[cell.strip() for cell in cells] for _, cells in records]
    for row in rows:
        # numpy.savetxt writes its header as a comment.
        if row[:1] == ["#"] and len(row) == width + 1:
            del row[0]
    layout = find_layout(rows, lines, config)
    body = rows[layout.start :]
    if not any(map(any, body)):
        raise UserError("has no rows of data. Check the file, and `header`.")
    names = [] if layout.header is None else _names(rows[layout.header], body, width)
    width = max(width, len(names))
    style = Style(config.decimal, config.missing, False, _decimal_mark(body, dialect, config))
    first_line = lines[layout.start]
    content = text.content[sum(map(len, text.head[: first_line - 1])) :]
    # Arrow would round an integer of twenty digits.
    long = {at for row in body[:5] for at, cell in enumerate(row) if cell[17:] and cell.isdigit()}
    block_size = max(1 << 20, 256 * len(text.head[-1]))
    source, notes = None, list[str]()
    if dialect.delimiter != " " and f" {dialect.quote}" not in "".join(head):
        source = _parse(content, dialect, width, style, long, block_size)
    if source is None or source.num_rows != text.line_count - first_line + 1:
        least = len(names) or max(at + 1 for row in body for at, cell in enumerate(row) if cell)
        even = io.TextIOWrapper(rewritten := io.BytesIO(), "utf-8", newline="")
        csv.writer(even).writerows(_even_rows(content, dialect, first_line, least, width, notes))
        even.flush()
        content, block_size = pa.py_buffer(rewritten.getvalue()), max(block_size, limits.LINE_BYTES)
        source = _parse(content, Dialect(","), width, style, long, block_size)
    if source is None:
        raise UserError("has a line that is too long to read. Save it as Parquet.")
    table = from_arrow(source.rename_columns(names + [""] * (width - len(names))), style)
    table.first_line, table.notes = first_line, notes
    parted = NAMES.get(dialect.delimiter, f'"{dialect.delimiter}"')
    table.reading = {"format": f"text, separated by {parted}" if width > 1 else "text"}
    table.reading |= layout.describe(rows, lines)
    if (style.decimal or style.usual_decimal) == ",":
        table.reading["decimal"] = "comma"
    return table


def _names(header: list[str], body: list[list[str]], width: int) -> list[str]:
    names = [header[0].removeprefix("# "), *header[1:]] if header else []
    while names and not names[-1]:
        names.pop()
    filled = [row for row in body if len(row) == width]
    if len(header) < width and any(any(row[len(header) :]) for row in filled):
        # R's write.table gives the row names no heading.
        firsts = {row[0] for row in filled if row[0].isdecimal() or not numerals.is_numeral(row[0])}
        if len(header) == width - 1 and len(firsts) == len(filled):
            return ["", *names]
        raise UserError(
            f"the header has {len(header)} names, but the rows have {width} cells. Name every "
            "column, quote cells that hold the delimiter, or set `delimiter` or `header`."
        )
    return names


def _decimal_mark(body: list[list[str]], dialect: Dialect, config: DatasetConfig) -> str | None:
    cells = [cell for row in body for cell in row[:500]]
    mark = numerals.decimal_mark(cells)
    if not (mark or config.decimal) and dialect.delimiter == ";":
        for cell in filter(re.compile(r"-?\d+\.\d{3}").fullmatch, cells):
            raise UserError(f'the point in "{cell}" may mark decimals or thousands. Set `decimal`.')
    return mark


def _parse(
    content: pa.Buffer, dialect: Dialect, width: int, style: Style, text: set[int], block_size: int
) -> pa.Table | None:
    """None if the rows are uneven. An empty line is a row, so that rows keep their line numbers."""
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(width))), block_size=min(block_size, 1 << 28)
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=dialect.quote, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types={str(column): pa.string() for column in text},
                null_values=list(style.empty_words),
                true_values=[],
                false_values=[],
                decimal_point=style.decimal or style.usual_decimal or ".",
            ),
        )
    except pa.ArrowMemoryError:
        raise
    except pa.ArrowInvalid:
        return None


def _even_rows(
    content: pa.Buffer, dialect: Dialect, first_line: int, least: int, width: int, notes: list[str]
) -> Iterator[list[str]]:
    """Rows of `width` cells. Each must have `least`, unless it is a comment or a closing remark."""
    stream = io.TextIOWrapper(pa.BufferReader(content), "utf-8", newline="")
    remark = None
    for offset, cells in dialect.records(stream):
        line = first_line + offset - 1
        if "\n" in (joined := "".join(cells)) or "\r" in joined:
            _check_quotes(cells, dialect, line, least)
            cells = list(map(tidy, cells))
        fits = len(cells) >= least and not "".join(cells[width:]).strip()
        if not joined.strip(" \t\x1a") or (not fits and joined.startswith("#")):
            yield [""] * width
        elif fits and not remark:
            yield cells[:width] + [""] * (width - len(cells))
        elif not fits and len(cells) <= max(1, least // 2) and not numerals.is_numeral(cells[0]):
            remark = remark or (line, cells)
        else:
            line, cells = remark or (line, cells)
            count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise UserError(
                f"line {line} has {count}, where the table has {least}. Give every row all its "
                "cells, quote cells that hold the delimiter, or set `delimiter`."
            )
    if remark:
        notes.append(
            f'The text from line {remark[0]} on ("{remark[1][0][:40]}") is no data, and is skipped.'
        )


def _check_quotes(cells: list[str], dialect: Dialect, line: int, width: int) -> None:
    """A cell that holds whole rows comes from a quote that was never closed."""
    for cell in cells:
        if any(part.count(dialect.delimiter) >= width - 1 for part in cell.splitlines()[1:]):
            raise UserError(f"line {line} opens a quote that is not closed there. Remove it.")
