"""The one error class for mistakes that the user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Bad input. The command and the workflow show its message without a traceback."""


class NoRoomError(UserError):
    """The work does not fit this machine, which is no fault of a generator's."""


def suggest(word: object, choices: Iterable[object]) -> str:
    """A sentence, with a leading space, that offers the nearest choice; empty if none is near."""
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    nearest = get_close_matches(str(word).casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""
