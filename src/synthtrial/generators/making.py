"""From a config entry to a new, unfitted generator."""

import inspect
from importlib.util import find_spec
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.config.catalog.generators import ADAPTERS, GENERATORS, GeneratorKind
from synthtrial.config.components import GeneratorConfig
from synthtrial.config.design import Design
from synthtrial.config.loading import validate
from synthtrial.generators.command import Command
from synthtrial.generators.own import OwnGenerator
from synthtrial.generators.per_class import ClassGenerator
from synthtrial.plugins.building import call
from synthtrial.plugins.importing import import_target


def generator_entry(given: Any, origin: str) -> GeneratorConfig | Any:
    """A checked config entry from a name or a mapping, or the object that was given."""
    if isinstance(given, dict) and not isinstance(given.get("use"), str | None):
        if extra := given.keys() - {"name", "use"}:
            raise UserError(f"{origin}: an object takes a `name`, but no `{min(extra)}`.")
        return given["use"]
    if isinstance(given, str | dict):
        return validate(Design, {"generators": [given]}, origin).generators[0]
    return given


def make_generator(entry: GeneratorConfig | Any) -> ClassGenerator | OwnGenerator | Command:
    """`entry` is a config entry, or an object given to `compare`, which is copied."""
    source: Any = entry
    params, timeout, takes_empty_cells = {}, None, False
    if isinstance(entry, GeneratorConfig):
        params, timeout, takes_empty_cells = entry.params, entry.timeout, entry.takes_empty_cells
        if entry.command:
            return Command(entry.command, timeout, takes_empty_cells)
        source = _imported((entry.kind or entry).target)
    if inspect.isclass(source) and (adapter := ADAPTERS.get(source.__module__.partition(".")[0])):
        source, params = import_target(adapter.target), {"source": source, "params": params}
    if not kind_of(source):
        return OwnGenerator(source, params, timeout, takes_empty_cells)
    if inspect.isclass(source):
        return call(source, params)
    return call(type(source), source.get_params() | params)


def kind_of(source: Any) -> GeneratorKind | None:
    """The record of a built-in's class or instance. A subclass is a user's own generator."""
    owner = source if inspect.isclass(source) else type(source)
    target = f"{owner.__module__}:{owner.__name__}"
    return next((kind for kind in GENERATORS.values() if kind.target == target), None)


def _imported(target: str) -> Any:
    package, _, name = target.rpartition(":")
    if package not in ADAPTERS:
        return import_target(target)
    if find_spec(package) is None:
        raise UserError(f"{package} is not installed. Run: {ADAPTERS[package].install}")
    return import_target(f"{ADAPTERS[package].module}:{name}")
