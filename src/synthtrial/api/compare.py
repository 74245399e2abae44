"""`compare`: one dataset's study in this process, by the same steps as the workflow."""

from itertools import product
from numbers import Integral
from typing import Any

from synthtrial.api.study_object import Study
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.base.machine import cpu_count
from synthtrial.classifiers.choosing import check_probabilities
from synthtrial.config.components import Component
from synthtrial.config.design import Design
from synthtrial.config.loading import validate
from synthtrial.config.naming import name_from
from synthtrial.datasets.describe import describe
from synthtrial.datasets.load import MEMORY_KEYS, dataset_from_memory
from synthtrial.study.analysis import (
    adjusted_tables,
    tested_tables,
)
from synthtrial.study.capacity import check_memory
from synthtrial.study.positive import positive_class
from synthtrial.study.running import Run


def compare(
    X: Any, y: Any, *, name: str = "data", groups: Any = None, cores: int = 1, **keys: Any
) -> Study:
    """Ask whether generated rows help, or replace, the real rows of one dataset.

    `X` is an array or a DataFrame, and `y` holds its labels. `keys` are the config's keys, such as
    `trials=30`, and a dataset's `drop`, `keep` and `categorical`. `generators` and `classifiers`
    also take objects, and `{"name": ..., "use": object}`. Rows that share a value in `groups` stay
    on one side of every split. `name` seeds the trials, as a dataset's name does in a config.
    The tables are the same on any number of `cores`.
    """
    if not isinstance(cores, Integral) or cores < 1:
        raise UserError(f"compare: `cores` must be a whole number from 1, not {cores!r}.")
    dataset_keys = {key: keys.pop(key) for key in MEMORY_KEYS if key in keys}
    positive = None if (given := keys.pop("positive", None)) is None else str(given)
    objects = {key: set_objects_aside(keys, key) for key in ("generators", "classifiers")}
    design = validate(Design, keys, "compare")
    dataset = dataset_from_memory(name, X, y, groups, share=design.holdout, **dataset_keys)
    own = design.resolved(dataset.class_sizes.tolist())
    positive_class(dataset.classes, dataset.class_sizes, positive)
    for generator, per_class in product(design.generators, design.per_class):
        check_memory(dataset, str(per_class), design.stays_compact(generator))
    generators = {entry.name: entry for entry in design.generators} | objects["generators"]
    classifiers = {entry.name: entry for entry in design.classifiers} | objects["classifiers"]
    check_probabilities(design.probability_metric, classifiers)
    run = Run(dataset, own, generators, classifiers)
    if (cores := min(cores, cpu_count())) > 1:
        from synthtrial.study.sharing import run_shared

        run_shared(run, cores)
    else:
        run.run(range(own.trial_count))
    with one_thread():
        tables = run.scores(dataset, design, positive)
        tables |= tested_tables(name, describe(dataset), tables, own)
    return Study.of(own, tables | adjusted_tables(tables, {}, own))


def set_objects_aside(keys: dict[str, Any], key: str) -> dict[str, Any]:
    """Put config entries in the place of the objects under `key`, and return those by name."""
    if key not in keys:
        return {}
    objects: dict[str, Any] = {}
    entries = list(keys[key]) if isinstance(keys[key], list | tuple) else [keys[key]]
    for place, entry in enumerate(entries):
        given = entry.get("use") if isinstance(entry, dict) else entry
        if given is None or isinstance(given, str | Component):
            continue
        options = entry if isinstance(entry, dict) else {}
        if extra := options.keys() - {"name", "use"}:
            raise UserError(f"compare: `{key}`: an object takes a `name`, but no `{min(extra)}`.")
        name = name_from(getattr(given, "__name__", type(given).__name__))
        taken = {str(other).casefold() for other in (*objects, *entries) if isinstance(other, str)}
        name = options.get("name", f"{name}-{place + 1}" if name.casefold() in taken else name)
        objects[name], entries[place] = given, {"name": name, "use": _use(given, name)}
    keys[key] = entries
    return objects


def _use(given: Any, name: str) -> str:
    """A built-in's class or instance has the traits of its record."""
    owner = given if isinstance(given, type) else type(given)
    ours = owner.__module__.startswith("synthtrial.")
    return f"synthtrial:{owner.__name__}" if ours else f"object:{name}"
