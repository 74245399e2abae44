"""Names of datasets, generators and classifiers. Each becomes a folder under `results/`."""

import re
from collections.abc import Iterable

NAME_PATTERN = r"\w(?:[\w.+\- ]{0,78}[\w+\-])?"


def check_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            f'the name "{name}" must start with a letter or digit, and have at most 80 letters, '
            "digits, spaces and _ . + -"
        )
    return name


def check_distinct(names: Iterable[object]) -> None:
    """Refuse repeats, also by case: some file systems would give both the same folder."""
    seen = set()
    for name in names:
        if (folded := str(name).casefold()) in seen:
            raise ValueError(f'"{name}" is listed twice.')
        seen.add(folded)


def name_from(text: str) -> str:
    """The nearest valid name."""
    return re.sub(r"[^\w.+\- ]+", "_", text)[:80].strip(" .+-") or "data"
