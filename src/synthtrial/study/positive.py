"""Choose the class that a metric such as F1 is about."""

from collections.abc import Sequence

from synthtrial.base.arrays import Ints
from synthtrial.base.errors import UserError, suggest
from synthtrial.base.wording import listing
from synthtrial.datasets.labels import by_likeness, likeness, spelling


def positive_class(classes: Sequence[str], sizes: Ints, given: str | None) -> int:
    """By default the rarest that can be held out, and of equally rare ones the last."""
    if given is None:
        return min(
            reversed(range(len(classes))), key=lambda label: (sizes[label] < 2, sizes[label])
        )
    # YAML reads an unquoted yes as true.
    words = [given, *{"True": ["yes"], "False": ["no"]}.get(given, [])]
    alike = [name for word in words for name in by_likeness(classes).get(likeness(word), [])]
    if (name := spelling(given)) in classes or len(alike) == 1:
        return classes.index(name if name in classes else alike[0])
    hint = suggest(given, classes) or f" The classes are {listing(classes)}."
    raise UserError(f'`positive`: there is no class "{given}".{hint}')
