"""Excel workbooks, through calamine."""

import re
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile, is_zipfile

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.column_names import find_position
from synthtrial.datasets.labels import tidy
from synthtrial.datasets.reading import numerals
from synthtrial.datasets.reading.cells import Style
from synthtrial.datasets.reading.formats.header import find_layout
from synthtrial.datasets.reading.formats.in_memory import from_columns
from synthtrial.datasets.reading.packing import zip_format
from synthtrial.datasets.reading.raw_table import Table

_TOP_ROWS = 300
_PARTS = ("workbook.xml", "_rels/workbook.xml.rels")
# A formula that gives empty text has the type "str", and is computed.
_NO_VALUE = re.compile(
    rb"""<c\s(?![^>]*\bt=["']str)[^>]*?\br=["'](\w+)["'][^>]*>\s*<f\b[^>]*>([^<]*</f>)?\s*"""
    rb"(<v\s*/>|<v></v>)?\s*</c>"
)
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")


def read(path: Path, config: DatasetConfig) -> Table:
    uncomputed = _scan(path) if is_zipfile(path) else {}
    with path.open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
    name = _sheet_name(book, config)
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if uncomputed and (cell := uncomputed.get(_sheet_file(path, name))):
        raise UserError(
            f'cell {cell} of sheet "{name}" has a formula with no saved value. Open the workbook '
            "in a spreadsheet program, and save it again."
        )
    grid = np.array(sheet.to_python(skip_empty_area=False, preserve_errors=True), object)
    for place in np.flatnonzero([type(cell) is CellError for cell in grid.flat]):
        grid.flat[place] = grid.flat[place].value
    if not grid.size:
        raise UserError(f'sheet "{name}" is empty. Set `sheet`.')
    top = [[_text(cell) for cell in row] for row in grid[:_TOP_ROWS]]
    lines = range(1, len(top) + 1)
    layout = find_layout(top, lines, config)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if layout.start <= first < len(grid) and column < grid.shape[1]:
            grid[first : last + 1, column] = grid[first, column]
    names = [""] * grid.shape[1] if layout.header is None else top[layout.header]
    body = grid[layout.start :]
    mark = numerals.decimal_mark(cell for cell in body[:_TOP_ROWS].flat if isinstance(cell, str))
    body[body == ""] = None
    table = from_columns(names, list(body.T), Style(config.decimal, config.missing, False, mark))
    table.first_line = layout.start + 1
    table.reading = {"format": "Excel", "sheet": name} | layout.describe(top, lines)
    return table


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else tidy(str(cell))


def _sheet_name(book: CalamineWorkbook, config: DatasetConfig) -> str:
    """The sheet that was asked for, or the only one with cells, or the only one with the label."""
    names, given = book.sheet_names, config.sheet
    if given is not None:
        return names[find_position(given, list(map(tidy, names)), "sheet", "sheet")]
    if len(names) == 1:
        return names[0]
    tops = {
        sheet.name: top
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
        and (top := book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(nrows=30))
    }
    tables = [name for name, top in tops.items() if len(top) > 1] or names[:1]
    label = str(config.label or "label")
    labelled = [
        name for name in tables if any(label in map(_text, row) for row in tops.get(name, ()))
    ]
    if len(tables) > 1 and (len(labelled) != 1 or label.isdecimal()):
        raise UserError(f"has several sheets with data: {listing(tables)}. Set `sheet`.")
    return (labelled or tables)[0]


def _sheet_file(path: Path, name: str) -> str:
    with ZipFile(path) as archive:
        book, links = (fromstring(archive.read(f"xl/{part}")) for part in _PARTS)
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    return PurePosixPath(targets[link]).name


def _scan(path: Path) -> dict[str, str]:
    """For each sheet's file that has one, a cell whose formula was never computed.

    A sheet is held as a rectangle from A1, so one far cell could take all memory, and is refused.
    """
    zip_format(path)
    uncomputed: dict[str, str] = {}
    with ZipFile(path) as archive:
        for member in archive.namelist():
            if "worksheets/" not in member or not member.endswith(".xml"):
                continue
            rows, letters, tail = 0, b"A", b""
            with archive.open(member) as stream:
                while block := stream.read(1 << 22):
                    cells = _FILLED_CELL.findall(tail + block)
                    if b"f>" in tail + block and (found := _NO_VALUE.search(tail + block)):
                        uncomputed.setdefault(PurePosixPath(member).name, found[1].decode())
                    tail = block[-2000:]
                    rows = max([rows, *map(int, {row for _, row in cells})])
                    letters = max({letters, *(c for c, _ in cells)}, key=lambda c: (len(c), c))
                    columns = sum((c - 64) * 26**at for at, c in enumerate(reversed(letters)))
                    if rows * columns > limits.SHEET_CELLS:
                        raise UserError(
                            f"a sheet reaches to cell {letters.decode()}{rows}, and the limit is "
                            f"{limits.SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                        )
    return uncomputed
