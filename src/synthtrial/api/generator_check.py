"""Check a generator against what a study asks of it, before a study does."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from synthtrial.base.errors import UserError, suggest
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.drawing import NOT_REPEATABLE, SAME_FOR_EVERY_SEED, generate
from synthtrial.generators.making import generator_entry, make_generator
from synthtrial.generators.own import OwnGenerator
from synthtrial.generators.per_class import ClassGenerator

TABLES = ("numeric", "categorical", "wide", "constant", "tiny_class", "balance", "empty_cells")


def check_generator(generator: Any, tables: Iterable[str] = TABLES) -> None:
    """Raise an AssertionError that lists what `generator` gets wrong on each of `tables`.

    `generator` is a class, a function that makes one, an instance, a sampler, or an entry of the
    config's `generators`. Its output must pass a study's checks, and follow its seed.
    """
    made = make_generator(generator_entry(generator, "check_generator"))
    if isinstance(made, ClassGenerator):
        made = OwnGenerator(made, {}, None)  # a study trusts the built-ins, and this must not
    problems: list[tuple[str, UserError | None]] = []
    for name in tables:
        training, counts = _case(name)
        try:
            notes = generate(made, training, counts, np.random.default_rng(0), probe=True).notes
        except UserError as error:
            problems.append((f"{name}: {error}", error))
        else:
            faults = {NOT_REPEATABLE, SAME_FOR_EVERY_SEED}.intersection(notes)
            problems += [(f"{name}: it {fault}", None) for fault in faults]
    if problems:
        lines = "".join(f"\n  {line}" for line, _ in problems)
        raise AssertionError(f"The generator failed on these tables:{lines}") from problems[0][1]


def _case(name: str) -> tuple[TrainingRows, np.ndarray]:
    """A table of three overlapping classes, and the rows to ask for in each."""
    if name not in TABLES:
        raise UserError(f'there is no table "{name}".{suggest(name, TABLES)}')
    rng = np.random.default_rng(0)
    labels = rng.permutation(
        np.repeat([0, 1, 2], [30, 2, 1] if name == "tiny_class" else [30, 20, 12])
    )
    values = rng.normal(size=(len(labels), 200 if name == "wide" else 4)) + labels[:, None] / 2
    categories: dict[int, tuple[str, ...]] = {}
    if name == "categorical":
        categories = {0: ("blue", "green, dark", "red"), 2: ("0", "2")}
        for column, names in categories.items():
            values[:, column] = rng.integers(len(names), size=len(labels))
    if name == "constant":
        values[:, 1], values[:, 2] = 5.0, values[:, 0]
    if name == "empty_cells":
        values[rng.random(len(labels)) < 0.1 + labels / 4, 1] = np.nan
    columns = tuple(f"x{column + 1}" for column in range(values.shape[1]))
    dataset = Dataset(name, values, columns, labels, ("a", "b", "c"), categories)
    counts = [0, 10, 18] if name == "balance" else [40, 25, 70]
    return TrainingRows(dataset, np.arange(len(labels))), np.array(counts)
