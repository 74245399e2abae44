"""Tell a file's format by the marks in its record, and read it."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synthtrial.base.errors import UserError
from synthtrial.config.catalog.formats import FORMATS, Format
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading import packing
from synthtrial.datasets.reading.raw_table import Table

if TYPE_CHECKING:
    from synthtrial.datasets.reading.formats.text import Text

_REFUSED = {
    rb"\x80[\x02-\x05]": "is a pickle, which can run code and is never opened. Save it as Parquet.",
    rb"\x93NUMPY": "holds one array. Save features and labels with numpy.savez(file, X=X, y=y).",
    rb"# Created by Octave|Octave-1-|\x89HDF": "is Octave's or HDF5. Use save -v7, or Parquet.",
    rb"version https://git-lfs": "is only a Git LFS pointer. Run `git lfs pull`.",
    rb"(?i)\s*<(!doctype|html|\?xml)": "is a web page or XML. Save the table itself as CSV.",
    rb"RD[ABX][23]\n|X\n\0\0\0[\2\3]": "is R's RData or RDS. Save the table with write.csv().",
}


def read_unpacked(path: Path, config: DatasetConfig) -> Table:
    with path.open("rb") as stream:
        start = stream.read(128)
    if not start:
        raise UserError("is empty. Save it again.")
    kind = FORMATS[config.format] if config.format else _binary_format(path, start)
    if kind and not kind.is_text:
        return _read(kind, path, config)
    from synthtrial.datasets.reading.formats.text import read_text

    text = read_text(path, config.encoding)
    kind = kind or next(kind for kind in FORMATS.values() if kind.is_text and _fits(kind, text))
    table = _read(kind, text, config)
    table.reading["encoding"] = text.encoding
    return table


def _read(kind: Format, content: Any, config: DatasetConfig) -> Table:
    module, _, function = kind.reader.partition(":")
    return getattr(import_module(f"{__package__}.formats.{module}"), function)(content, config)


def _binary_format(path: Path, start: bytes) -> Format | None:
    if start.startswith(packing.ZIP):
        return packing.zip_format(path)
    for pattern, message in _REFUSED.items():
        if re.match(pattern, start):
            raise UserError(message)
    # A text file's first words may be any format's mark.
    binary = b"\0" in start or not start.isascii()
    kinds = [kind for kind in FORMATS.values() if not kind.is_text]
    for kind in kinds if binary or b"\n" not in start else ():
        if kind.start and re.match(kind.start, start):
            return kind
    return next((kind for kind in kinds if binary and kind.suffix == path.suffix), None)


def _fits(kind: Format, text: "Text") -> bool:
    if kind.line is None:
        return kind.start is not None and re.match(kind.start, text.start) is not None
    lines = [line.decode().strip() for line in text.head[:20]]
    lines = [line for line in lines if line and not line.startswith("#")]
    return sum(bool(re.fullmatch(kind.line, line)) for line in lines) > len(lines) / 2
