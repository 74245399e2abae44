"""A text file's content as UTF-8, and which kind of text it is."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path

import numpy as np
import pyarrow as pa

from synthtrial.base import limits
from synthtrial.base.errors import UserError

_BLOCK = 1 << 20
_HEAD_LINES = 300
_UNKNOWN = "is in no known format or encoding. Save it as CSV or Parquet, or set `encoding`."
_ARFF = re.compile(rb"(\s*%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)
LIBSVM_LINE = re.compile(r"\s*[+-]?[\d.][\d.eE+-]*(\s+(\d+|qid):[^\s:,;]+)*+\s*(#.*)?")


@dataclass
class Text:
    """`content` is mapped from the file where it can be, so a large file is not copied."""

    content: pa.Buffer
    encoding: str

    @cached_property
    def head(self) -> list[bytes]:
        """The first whole lines with their ends: enough to tell the layout, however wide."""
        size = _BLOCK
        while True:
            lines = self.content[:size].to_pybytes().splitlines(keepends=True)
            if size >= self.content.size:
                return lines[:_HEAD_LINES]
            if len(lines) > 12 or (size >= limits.LINE_BYTES and len(lines) > 2):
                return lines[:-1][:_HEAD_LINES]
            if size >= 2 * limits.LINE_BYTES:
                raise UserError(
                    f"has a line over the limit of {limits.LINE_BYTES / 1e6:g} MB. "
                    "Save it as Parquet."
                )
            size *= 4

    @cached_property
    def line_count(self) -> int:
        codes = np.frombuffer(self.content, np.uint8)
        end = ord("\r" if self.head[0].endswith(b"\r") else "\n")
        starts = range(0, len(codes), _BLOCK)
        ends = sum(np.count_nonzero(codes[start : start + _BLOCK] == end) for start in starts)
        return int(ends + (codes[-1] != end))

    def decoded(self) -> str:
        """The whole text, with Unix line ends."""
        return str(memoryview(self.content), "utf-8").replace("\r\n", "\n").replace("\r", "\n")

    def reader(self, given: str | None) -> str:
        """The module of `formats` that reads this text. `given` is the config's `format`."""
        if given:
            return "delimited" if given == "text" else given
        if _ARFF.match(self.content[:_BLOCK].to_pybytes()):
            return "arff"
        lines = [line.decode().strip() for line in self.head[:20]]
        lines = [line for line in lines if line and not line.startswith("#")]
        sparse = sum(":" in line and bool(LIBSVM_LINE.fullmatch(line)) for line in lines)
        return "libsvm" if sparse > len(lines) / 2 else "delimited"


def read_text(path: Path, encoding: str | None) -> Text:
    with pa.memory_map(str(path)) as stream:
        content = stream.read_buffer()
    start = content[:4096].to_pybytes()
    wide = start.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) > len(start) / 8
    if encoding is None and 0 not in start and np.frombuffer(content, np.uint8).max() < 128:
        text = Text(content, "utf-8")
    else:
        encoding = encoding or _encoding(content.to_pybytes(), wide)
        try:
            decoded = str(memoryview(content), encoding).lstrip("\ufeff")
        except UnicodeError as error:
            raise UserError(f"is not in this encoding ({error}). Set `encoding`.") from None
        if "\0" in decoded[:4096]:
            raise UserError(f"holds NUL bytes, so it {_UNKNOWN}")
        text = Text(pa.py_buffer(decoded.encode()), encoding)
    if not text.content.size:
        raise UserError("is empty. Save it again.")
    return text


def _encoding(content: bytes, wide: bool) -> str:
    from charset_normalizer import from_bytes

    # Among all code pages, a table's few letters are too little to tell one from another.
    family = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"] if wide else ["utf_8", "cp1252"]
    matches = from_bytes(content, cp_isolation=family, threshold=inf, preemptive_behaviour=False)
    found = [match.encoding for match in matches]
    if not found:
        raise UserError(f"holds NUL bytes, so it {_UNKNOWN}" if wide else _UNKNOWN)
    # Other text is next to never valid UTF-8 by chance.
    return ("utf_8" if "utf_8" in found else found[0]).replace("_", "-")
