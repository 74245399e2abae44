"""The keys of one entry under `datasets`."""

import codecs
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from synthtrial.config.catalog.formats import FORMATS
from synthtrial.config.section import Section

if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[tuple(FORMATS)]
DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def _column(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("YAML read this name as true or false. Put it in quotes.")
    if not isinstance(given, int | str):
        raise ValueError(f"{given!r} is no column. Give a name, or a position counted from 1.")
    if isinstance(given, int) and given < 1:
        raise ValueError(f"there is no column {given}: positions count from 1.")
    return given


def _label(given: Any) -> Any:
    several = isinstance(given, list | tuple) and given
    return ",".join(str(_column(column)) for column in given) if several else _column(given)


def _several(given: Any) -> Any:
    if given is None:
        return ()
    return (given,) if isinstance(given, str | int | float) else given


Column = Annotated[int | str, BeforeValidator(_column)]
Label = Annotated[int | str, BeforeValidator(_label, int | str | list[int | str])]
Columns = Annotated[tuple[Column, ...], BeforeValidator(_several)]


@dataclass(frozen=True)
class Flag:
    """How a key is given on the command line. Its type says whether it is a list or a switch."""

    metavar: str = "VALUE"
    # `reading` is for every table, and `source` and `columns` only for a dataset.
    section: Literal["columns", "reading", "source"] = "columns"
    name: str | None = None  # if it is not the key's


class DatasetConfig(Section):
    source: str
    """A file, `sklearn:NAME`, `builtin:ionosphere`, `openml:ID` or a URL."""
    label: Annotated[Label | None, Flag("COLUMN")] = None
    """The column or variable that holds the class, or several one-hot columns."""
    features: Annotated[Columns, Flag("COLUMNS")] = ()
    """The only columns or variables to use as features. By default, all but the label."""
    drop: Annotated[Columns, Flag("COLUMNS")] = ()
    """Columns to leave out."""
    keep: Annotated[Columns, Flag("COLUMNS")] = ()
    """Columns to use although they look like an index, an identifier, a date or the label."""
    categorical: Annotated[Columns, Flag("COLUMNS")] = ()
    """Columns whose numbers are codes for categories."""
    relabel: Annotated[dict[str, str], Flag("OLD=NEW")] = Field(default_factory=dict)
    """New names for classes. Classes that get one name become one class."""
    positive: Annotated[str | None, Flag("CLASS")] = None
    """The class that `f1` and `average_precision` are about. By default, the rarer of two."""
    group: Annotated[Column | None, Flag("COLUMN")] = None
    """The column that names each row's subject. A subject stays on one side of every split."""
    time: Annotated[Column | None, Flag("COLUMN")] = None
    """The column that orders the rows in time. Every trial holds out the latest rows."""
    holdout_source: Annotated[str | None, Flag("FILE")] = None
    """A file with the same columns, which is the holdout of every trial."""
    independent: bool = False
    """Vouch that the rows are independent, so that no repeats, subjects or drift are looked for."""
    checksum: Annotated[str | None, Flag("HASH", "source")] = None
    """The hash of the file at a URL, as `sha256:HEX` or `md5:HEX`."""
    format: Annotated[FormatName | None, Flag("NAME", "reading", "file-format")] = None
    """The file's format. By default, it is told from the content."""
    delimiter: Annotated[str | None, Flag("MARK", "reading")] = None
    """The character between the cells of a text file, or `tab`, or `space` for runs of blanks."""
    decimal: Annotated[Literal[".", ","] | None, Flag("MARK", "reading")] = None
    """The decimal mark of numbers that are written as text."""
    encoding: Annotated[str | None, Flag("NAME", "reading")] = None
    """The encoding of a text file, such as `cp1251`."""
    header: Annotated[bool | int | None, Flag("LINE", "reading")] = None
    """The line that holds the column names, counted from 1, or `false` if there is none."""
    sheet: Annotated[int | str | None, Flag("NAME", "reading")] = None
    """The sheet of a workbook: a name, or a position from 1."""
    missing: Annotated[tuple[str, ...] | None, Flag("WORDS", "reading")] = None
    """What stands for an empty cell, in place of the usual `?`, `NA`, `NaN`, `null` and so on."""
    transpose: Annotated[bool | None, Flag(section="source")] = None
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

    @field_validator("relabel", mode="before")
    @classmethod
    def _label_texts(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        if any(name is None or not str(name).strip() for pair in given.items() for name in pair):
            raise ValueError("give each class as OLD: NEW, with a name on both sides.")
        return {str(old): str(new) for old, new in given.items()}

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
        if self.holdout_source is not None and self.time is not None:
            raise ValueError("`time` and `holdout_source` each choose the holdout. Remove one.")
        if (self.holdout_source or "").startswith(("http://", "https://")):
            raise ValueError("`holdout_source` takes no URL. Download the file, and give its path.")
        return self
