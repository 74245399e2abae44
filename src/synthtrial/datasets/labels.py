"""One spelling for each label or category, whichever way it was stored."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synthtrial.base.arrays import Ints

_WHOLE = re.compile(r"([+-]?[0-9]{1,100})(\.0*)?")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
_TRUTH = {"true": "True", "false": "False"}
TRUTH_AS_NUMBER = {"False": "0", "True": "1"}
# Zero-width marks go, and full-width forms become their ASCII ones.
_LOOK_ALIKE = dict.fromkeys([0x200B, 0xFEFF]) | {c + 0xFEE0: c for c in range(0x21, 0x7F)}


def tidy(text: str) -> str:
    """Text without the differences that a reader cannot see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_LOOK_ALIKE)
    return " ".join(text.split())


def spelling(value: Any) -> str | None:
    """The text of one value, the same for 1, 1.0 and " 1". None stands for an empty cell."""
    if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
        return None
    text = tidy(value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value))
    if not isinstance(value, str | bytes) and text in ("<NA>", "NaT"):
        return None
    if whole := _WHOLE.fullmatch(text):
        return str(int(whole[1]))
    if _NUMBER.fullmatch(text):
        number = float(text)
        return str(int(number)) if number.is_integer() else repr(number)
    return _TRUTH.get(text.lower(), text) or None


def label_text(values: Any) -> NDArray[np.object_]:
    """The spelling of every value, in an object array of the same shape."""
    array = np.array(values, object) if isinstance(values, list | tuple) else np.asarray(values)
    if array.dtype.kind != "O":
        distinct, codes = np.unique(array.ravel(), return_inverse=True)
        return np.array([spelling(value) for value in distinct], object)[codes].reshape(array.shape)
    # True equals 1 as a key, so the type is part of it.
    keys = list(zip(map(type, array.flat), array.flat, strict=True))
    known = {key: spelling(key[1]) for key in set(keys)}
    return np.array([known[key] for key in keys], object).reshape(array.shape)


def likeness(value: Any) -> str:
    """What is left of a label once the ways in which people and programs respell it are gone.

    Those are case, the width of letters, a final full stop, and 1 and 0 for true and false. Two
    labels of one likeness may be one class, but need not be.
    """
    text = spelling(unicodedata.normalize("NFKC", str(value)).rstrip(". ")) or ""
    text = TRUTH_AS_NUMBER.get(text, text)
    return text.casefold() if len(text) > 1 else text  # "a" and "A" may well be two classes


def by_likeness(texts: Iterable[str]) -> dict[str, list[str]]:
    alike: dict[str, list[str]] = {}
    for text in texts:
        alike.setdefault(likeness(text), []).append(text)
    return alike


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def coded(codes: Ints, texts: Sequence[str | None]) -> tuple[Ints, tuple[str, ...]]:
    """Recode `texts[codes]` by the sorted texts that occur, by value if all are numbers.

    The code -1 marks an empty cell, before and after.
    """
    used = np.flatnonzero(np.bincount(codes + 1, minlength=1)[1:])
    names = sorted({text for index in used.tolist() if (text := texts[index]) is not None})
    if all(map(is_number, names)):
        names.sort(key=float)
    position: dict[str | None, int] = {name: index for index, name in enumerate(names)}
    return np.array([position.get(text, -1) for text in texts] + [-1])[codes], tuple(names)
