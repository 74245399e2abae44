"""Find a column, or a sheet, that the user gave by its name or by its position."""

from collections.abc import Sequence

from synthtrial.base.errors import UserError, suggest
from synthtrial.base.wording import listing
from synthtrial.datasets.labels import tidy

_MOST_SUGGESTED = 2000


def position_of(given: int | str, names: Sequence[str]) -> int | None:
    """Text is a name if there is such a name. Otherwise digits are a position, counted from 1."""
    if isinstance(given, str) and tidy(given) in names:
        return names.index(tidy(given))
    if str(given).isdecimal() and 1 <= int(given) <= len(names):
        return int(given) - 1
    return None


def default_label(names: Sequence[str]) -> int | None:
    """The column called `label`, or the only one that is so called in another case."""
    called = [column for column, name in enumerate(names) if name.lower() == "label"]
    return called[0] if len(called) == 1 else position_of("label", names)


def find_position(given: int | str, names: Sequence[str], key: str, noun: str = "column") -> int:
    """As `position_of`, or an error that names the `key` or flag to mend."""
    if (position := position_of(given, names)) is not None:
        return position
    hint = suggest(given, names[:_MOST_SUGGESTED]) or f" It has {listing(names)}."
    if str(given).isdecimal():
        hint = f" Positions run from 1 to {len(names)}."
    raise UserError(f'no {noun} "{given}".{hint} Set `{key}`.')
