"""The keys of one entry under `datasets`."""

import codecs
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from synthtrial.config.section import Section

Format = Literal["text", "parquet", "excel", "arff", "libsvm", "npz", "mat"]
DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def _column(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("YAML read this name as true or false. Put it in quotes.")
    if not isinstance(given, int | str):
        raise ValueError(f"{given!r} is no column. Give a name, or a position counted from 1.")
    if isinstance(given, int) and given < 1:
        raise ValueError(f"there is no column {given}: positions count from 1.")
    return given


def _several(given: Any) -> Any:
    if given is None:
        return ()
    return (given,) if isinstance(given, str | int | float) else given


Column = Annotated[int | str, BeforeValidator(_column)]
Columns = Annotated[tuple[Column, ...], BeforeValidator(_several)]


class DatasetConfig(Section):
    source: str
    """A file, `sklearn:NAME`, `builtin:ionosphere`, `openml:ID` or a URL."""
    label: Column | None = None
    """The column or variable that holds the class. A column is a name, or a position from 1."""
    features: Columns = ()
    """The only columns or variables to use as features. By default, all but the label."""
    drop: Columns = ()
    """Columns to leave out."""
    keep: Columns = ()
    """Columns to use although they look like an index, an identifier, a date or the label."""
    categorical: Columns = ()
    """Columns whose numbers are codes for categories."""
    group: Column | None = None
    """The column that names each row's subject. A subject stays on one side of every split."""
    positive: str | None = None
    """The class that `f1` and `average_precision` are about. By default, the rarer of two."""
    checksum: str | None = None
    """The hash of the file at a URL, as `sha256:HEX` or `md5:HEX`."""
    format: Format | None = None
    """The file's format. By default, it is told from the content."""
    delimiter: str | None = None
    """The character between the cells of a text file, or `tab`, or `space` for runs of blanks."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of numbers that are written as text."""
    encoding: str | None = None
    """The encoding of a text file, such as `cp1251`."""
    header: bool | int | None = None
    """The line that holds the column names, counted from 1, or `false` if there is none."""
    sheet: int | str | None = None
    """The sheet of a workbook: a name, or a position from 1."""
    missing: tuple[str, ...] | None = None
    """What stands for an empty cell, in place of the usual `?`, `NA`, `NaN`, `null` and so on."""
    transpose: bool | None = None
    """Whether a matrix in a `.mat` or `.npz` file has its rows saved as columns."""

    @property
    def is_file(self) -> bool:
        """Whether `source` is a path on this machine."""
        return not (self.is_url or self.source.startswith(("sklearn:", "builtin:", "openml:")))

    @property
    def is_url(self) -> bool:
        return self.source.startswith(("http://", "https://"))

    @field_validator("missing", mode="before")
    @classmethod
    def _words(cls, given: Any) -> Any:
        words = _several(given)
        if given is None or not isinstance(words, list | tuple):
            return given
        return tuple("null" if word is None else str(word).strip() for word in words)

    @field_validator("positive", mode="before")
    @classmethod
    def _label_text(cls, given: Any) -> Any:
        return str(given) if isinstance(given, bool | int | float) else given

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        mark = given and DELIMITER_NAMES.get(given, given)
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n'):
            raise ValueError("give one character, or `tab` or `space`.")
        return mark

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, given: str | None) -> str | None:
        try:
            "a".encode(given or "utf-8")
        except LookupError:
            raise ValueError(f'unknown encoding "{given}". Try utf-8 or cp1252.') from None
        return given and codecs.lookup(given).name

    @field_validator("header")
    @classmethod
    def _line(cls, given: bool | int | None) -> bool | int | None:
        if type(given) is int and given < 1:
            raise ValueError("give a line counted from 1, or false.")
        return given

    @field_validator("checksum")
    @classmethod
    def _hash(cls, given: str | None) -> str | None:
        pattern = "(sha256:)?[0-9a-f]{64}|md5:[0-9a-f]{32}"
        if given is not None and not re.fullmatch(pattern, given.lower()):
            raise ValueError("give `sha256:` and 64 hex digits, or `md5:` and 32.")
        return given and given.lower()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.is_url and not self.checksum:
            raise ValueError("a URL needs `checksum: sha256:HEX`, which pins the data.")
        if self.checksum and not self.is_url:
            raise ValueError("`checksum` is only for a URL. Remove it.")
        return self
