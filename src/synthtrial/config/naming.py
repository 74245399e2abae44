"""Names of datasets, generators and classifiers. Each becomes a folder under `results/`."""

import re
from collections.abc import Iterable
from itertools import chain, count
from pathlib import PurePath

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


def distinct_names(texts: Iterable[str]) -> list[str]:
    """The nearest valid names, with a number after any that would repeat."""
    names: dict[str, str] = {}
    for stem in (name_from(text[:70]) for text in texts):
        numbered = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(name for name in numbered if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def source_names(sources: Iterable[str]) -> list[str]:
    """A name for each source, after its file."""
    files = (re.sub(r"^(sklearn|builtin):", "", source.rpartition("/")[2]) for source in sources)
    return distinct_names(
        PurePath(re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", file)).stem for file in files
    )
