"""`compare`: one dataset's study in this process, by the same steps as the workflow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import product
from typing import Any

import pandas as pd

from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.config.arms import Setting
from synthtrial.config.components import Component
from synthtrial.config.design import Design
from synthtrial.config.loading import validate
from synthtrial.config.naming import name_from
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.load import MEMORY_KEYS, dataset_from_memory
from synthtrial.datasets.splits import Split, partition
from synthtrial.inference.predictions import Predictions
from synthtrial.report.text.terminal import summary
from synthtrial.study.analysis import (
    adjusted_tables,
    score_tables,
    tested_tables,
)
from synthtrial.study.capacity import check_memory
from synthtrial.study.notes import GenerationSummary, Source
from synthtrial.study.tally import Tally
from synthtrial.study.trial import Trial


@dataclass(frozen=True, repr=False)
class Study:
    """The tables of one dataset's study. They equal the workflow's tables of the same names."""

    config: Design
    comparisons: pd.DataFrame
    trials: pd.DataFrame
    differences: pd.DataFrame
    recalls: pd.DataFrame
    generation: pd.DataFrame
    notes: pd.DataFrame

    def __repr__(self) -> str:
        return summary(self.comparisons, self.notes, self.config.alpha, self.config.margin)

    def _repr_html_(self) -> str:
        from synthtrial.report.page.notebook import study_html

        return study_html(self.comparisons, self.notes, self.config.alpha, self.config.margin)

    def plot(self) -> Any:
        """A matplotlib figure of every difference, with its interval and the margin."""
        from synthtrial.report.page.notebook import study_figure

        return study_figure(self.comparisons, self.config.alpha, self.config.margin)


def compare(X: Any, y: Any, *, name: str = "data", groups: Any = None, **keys: Any) -> Study:
    """Ask whether generated rows help, or replace, the real rows of one dataset.

    `X` is an array or a DataFrame, and `y` holds its labels. `keys` are the config's keys, such as
    `trials=30`, and a dataset's `drop`, `keep` and `categorical`. `generators` and `classifiers`
    also take objects, and `{"name": ..., "use": object}`. Rows that share a value in `groups` stay
    on one side of every split. `name` seeds the trials, as a dataset's name does in a config.
    """
    dataset_keys = {key: keys.pop(key) for key in MEMORY_KEYS if key in keys}
    objects = {key: _set_objects_aside(keys, key) for key in ("generators", "classifiers")}
    design = validate(Design, keys, "compare")
    dataset = dataset_from_memory(name, X, y, groups, **dataset_keys)
    for generator, per_class in product(design.generators, design.per_class):
        check_memory(dataset, str(per_class), design.stays_compact(generator))
    generators = {entry.name: entry for entry in design.generators} | objects["generators"]
    classifiers = {entry.name: entry for entry in design.classifiers} | objects["classifiers"]
    tallies = {setting: Tally(dataset, design.metric) for setting in design.settings()}
    summaries = {setting[:3]: GenerationSummary() for setting in tallies}
    with one_thread():
        for split in _splits(dataset, design):
            for setting, arms in _run(dataset, split, design, generators, classifiers, summaries):
                tallies[setting].add(arms)
        holdouts = (split.holdout for split in _splits(dataset, design))
        tables = score_tables(dataset, tallies.items(), summaries, holdouts, design.ranked_by_svm())
        tables |= tested_tables(
            name, tables, list(tallies), design.metric, design.alpha, design.margin
        )
    tables |= adjusted_tables(tables, {}, design.alpha, design.margin, design.correction)
    return Study(design, **{field.name: tables[field.name] for field in fields(Study)[1:]})


def _splits(dataset: Dataset, design: Design) -> Iterator[Split]:
    return (partition(dataset, design.seed, t, design.holdout) for t in range(design.trials))


def _run(
    dataset: Dataset,
    split: Split,
    design: Design,
    generators: Mapping[str, Any],
    classifiers: Mapping[str, Any],
    summaries: Mapping[Source, GenerationSummary],
) -> Iterator[tuple[Setting, dict[str, Predictions]]]:
    """Every setting's arms on one split. Settings share their real arm and their generated rows."""
    for fraction in design.real_fraction:
        trial = Trial(dataset, split, design.seed, fraction)
        real = {
            name: trial.train(classifier, ["real"], None) if "real" in design.arms else {}
            for name, classifier in classifiers.items()
        }
        for generator, per_class in product(generators, map(str, design.per_class)):
            generation = trial.generate(generators[generator], per_class)
            summaries[generator, per_class, fraction].add(generation)
            arms = [arm for arm in design.arms_of(per_class) if arm != "real"]
            for name, classifier in classifiers.items():
                made = trial.train(classifier, arms, generation.rows)
                yield Setting(generator, per_class, fraction, name), made | real[name]


def _set_objects_aside(keys: dict[str, Any], key: str) -> dict[str, Any]:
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
