"""From a config entry to a new, unfitted generator."""

import inspect
from typing import Any

from synthtrial.config.catalog.generators import GENERATORS, GeneratorKind
from synthtrial.config.components import GeneratorConfig
from synthtrial.generators.command import Command
from synthtrial.generators.own import OwnGenerator
from synthtrial.generators.per_class import ClassGenerator
from synthtrial.plugins.building import call
from synthtrial.plugins.importing import import_target


def make_generator(entry: GeneratorConfig | Any) -> ClassGenerator | OwnGenerator | Command:
    """`entry` is a config entry, or an object given to `compare`, which is copied."""
    source: Any = entry
    params, timeout = {}, None
    if isinstance(entry, GeneratorConfig):
        if entry.command:
            return Command(entry.command, entry.timeout)
        source = import_target((entry.kind or entry).target)
        params, timeout = entry.params, entry.timeout
    if not kind_of(source):
        return OwnGenerator(source, params, timeout)
    if inspect.isclass(source):
        return call(source, params)
    return call(type(source), source.get_params() | params)


def kind_of(source: Any) -> GeneratorKind | None:
    """The record of a built-in's class or instance. A subclass is a user's own generator."""
    owner = source if inspect.isclass(source) else type(source)
    target = f"{owner.__module__}:{owner.__name__}"
    return next((kind for kind in GENERATORS.values() if kind.target == target), None)
