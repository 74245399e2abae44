"""A block's generated rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from synthtrial.base.files import read_json, write_json
from synthtrial.generators.gaussian import from_arrays
from synthtrial.generators.generated import Generated, GenerationSummary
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


def write_summary(path: str | Path, summary: GenerationSummary) -> None:
    write_json(path, {"summary": vars(summary)})


def read_summary(*paths: str | Path) -> GenerationSummary:
    """Of all these blocks together."""
    total = GenerationSummary()
    for path in paths:
        total.add(GenerationSummary(**read_json(path)["summary"]))
    return total


def read_generated(path: str | Path, trials: Iterable[int]) -> Iterator[Generated]:
    with open_archive(path) as archive:
        names = defaultdict(list)
        for member in archive.files:
            trial, _, name = member.partition("/")
            names[trial].append(name)
        for trial in map(str, trials):
            yield from_arrays({name: archive[f"{trial}/{name}"] for name in names[trial]})
