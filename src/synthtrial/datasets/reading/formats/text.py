"""A text file's content as UTF-8."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes

from synthtrial.base import limits
from synthtrial.base.errors import UserError

_BLOCK = 1 << 20
_HEAD_LINES = 300
_UNKNOWN = "is in no known format or encoding. Save it as CSV or Parquet, or set `encoding`."
# In order of preference. Among all code pages, a table's few letters could not tell which it is.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


@dataclass
class Text:
    content: pa.Buffer
    encoding: str

    @cached_property
    def start(self) -> bytes:
        return self.content[:_BLOCK].to_pybytes()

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


def read_text(path: Path, encoding: str | None) -> Text:
    content = path.read_bytes()
    encoding = encoding or _encoding(content)
    try:
        decoded = content.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        raise UserError(f"is not in this encoding ({error}). Set `encoding`.") from None
    del content
    if not decoded:
        raise UserError("is empty. Save it again.")
    if "\0" in decoded[:4096]:
        raise UserError(
            "holds NUL bytes, so it is in no known format, or is UTF-16 without its mark. "
            "Save it as CSV or Parquet, or set `encoding` to utf-16-le or utf-16-be."
        )
    return Text(pa.py_buffer(decoded.encode()), encoding)


def _encoding(content: bytes) -> str:
    # The library takes punctuation for a wrong decoding, and a table is full of it.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False
    )
    if not matches:
        raise UserError(_UNKNOWN)
    return min((match.encoding for match in matches), key=_ENCODINGS.index).replace("_", "-")
