"""Weka's ARFF, dense or sparse, through liac-arff."""

import io
import re
from datetime import datetime

import arff
import numpy as np

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.cells import DATE, Style, set_categories, set_text
from synthtrial.datasets.reading.formats.text import Text
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+('.*?'|".*?"|\S+)\s+"""
_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# Quoted text is matched only to be passed over.
_UNREAD = re.compile(rf"({_QUOTED})|(?<![^\s,}}'\"])%.*|(?<=[^\s,{{]) *+(\t)[ \t]*+(?=[^\s,}}%])")
_WEIGHT = re.compile(r"(?m)[,}][ \t]*\{[\d.eE+-]+\}[ \t]*$")
_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMM": "%b",
    "MM": "%m",
    "dd": "%d",
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
    "'": "",
}


def read(text: Text, config: DatasetConfig) -> Table:
    parts = re.split(r"(?im)^[ \t]*@data\b", text.decoded(), maxsplit=1)
    if len(parts) == 1:
        raise UserError("is ARFF without a @data line. Save it again.")
    header, data = parts
    capacity = data.count("\n")
    check_shape(capacity, header.lower().count("@attribute"))
    header, data = _plain(header), _plain(data, " " if re.search(r"(?m)^[ \t]*\{", data) else ",")
    if weighted := _WEIGHT.search(data):
        line = (header + data[: weighted.start()]).count("\n") + 1
        raise UserError(f"has row weights, as in line {line}, which are not used. Remove them.")
    dates = {
        column: found[3].strip("'\" ")
        for column, found in enumerate(re.finditer(_ATTRIBUTE + r"(date\b)?(.*)", header))
        if found[2]
    }
    # liac-arff knows no dates, cuts the fraction off an "integer", and wants one space.
    header = re.sub(_ATTRIBUTE + r"date\b.*", r"@attribute \1 string", header)
    header = re.sub(_ATTRIBUTE + r"(integer|real|numeric)\b.*", r"@attribute \1 numeric", header)
    header = re.sub(r"(?im)^[ \t]*(@attribute|@relation)\s+", r"\1 ", header)
    lines = _Lines(f"{header}@data{data}")
    try:
        content = arff.load(lines, encode_nominal=True, return_type=arff.DENSE_GEN)
        names, kinds = zip(*content["attributes"], strict=True)
        strings: dict[int, dict[str | None, int]] = {
            column: {None: -1} for column, kind in enumerate(kinds) if kind == "STRING"
        }
        values, count = np.empty((capacity, len(names))), 0
        for count, row in enumerate(content["data"], 1):
            for column, known in strings.items():
                row[column] = known.setdefault(row[column], len(known) - 1)
            values[count - 1] = row
    except arff.ArffException as error:
        error.line = lines.count
        cause = re.sub(r"(?s)(.{150}).+", r"\1...", _message(error))
        raise UserError(f"is not valid ARFF: {cause} Correct line {lines.count}.") from None
    table = Table(list(names), values[:count], label=len(names) - 1, reading={"format": "ARFF"})
    for column, kind in enumerate(kinds):
        if kind == "NUMERIC":
            continue
        codes = np.nan_to_num(table.values[:, column], nan=-1).astype(np.intp)
        if kind == "STRING":
            texts = list(map(str, strings[column]))[1:]
            if column in dates:
                table.unused[column], texts = DATE, [_as_iso(t, dates[column]) for t in texts]
            set_text(table, column, codes, texts, Style(config.decimal, config.missing))
        else:
            missing = config.missing or ()
            set_categories(table, column, codes, [None if k in missing else k for k in kind])
    return table


def _plain(text: str, tab: str = " ") -> str:
    """Without comments at the ends of lines, and with `tab` for a tab between two values."""
    if "%" not in text and "\t" not in text:
        return text
    return _UNREAD.sub(lambda found: found[1] or (tab if found[2] else ""), text)


def _as_iso(text: str, java_pattern: str) -> str:
    pattern = re.sub("|".join(_FIELDS), lambda found: _FIELDS[found[0]], java_pattern)
    try:
        return datetime.strptime(text, pattern).isoformat()
    except (ValueError, re.error):
        return text


def _message(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # liac-arff formats the faulty text as if it were a template
        return "Bad line."


class _Lines(io.StringIO):
    """Counts the lines read, which liac-arff stops doing once it yields rows."""

    count = 0

    def __next__(self) -> str:  # type: ignore[override]
        line = super().__next__()
        self.count += 1
        return line
