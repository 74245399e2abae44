"""A block's generated rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from synthtrial.generators.gaussian import from_arrays
from synthtrial.generators.generated import Generated
from synthtrial.results.archive import open_archive, write_archive


def write_generated(
    path: str | Path, trials: Iterable[tuple[int, Generated]], provenance: Mapping[str, Any]
) -> None:
    arrays = (
        (f"{trial}/{name}", array)
        for trial, rows in trials
        for name, array in rows.arrays().items()
    )
    write_archive(path, arrays, provenance)


def read_generated(path: str | Path, trials: Iterable[int]) -> Iterator[Generated]:
    with open_archive(path) as archive:
        names = defaultdict(list)
        for member in archive.files:
            trial, _, name = member.partition("/")
            names[trial].append(name)
        for trial in map(str, trials):
            yield from_arrays({name: archive[f"{trial}/{name}"] for name in names[trial]})
