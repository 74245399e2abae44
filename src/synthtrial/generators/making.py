"""From a config entry to a new, unfitted generator."""

import copy
from typing import Any

from synthtrial.config.components import GeneratorConfig
from synthtrial.generators.command import Command
from synthtrial.generators.own import OwnGenerator
from synthtrial.generators.per_class import ClassGenerator
from synthtrial.plugins.building import call
from synthtrial.plugins.importing import import_target

# Imported on use: some load scikit-learn, which takes longer than a whole default study.
BUILT_IN = {
    "gaussian": "synthtrial.generators.gaussian:GaussianGenerator",
    "shrunk_gaussian": "synthtrial.generators.shrunk:ShrunkGaussianGenerator",
    "mixture": "synthtrial.generators.mixture:MixtureGenerator",
    "kde": "synthtrial.generators.kde:KdeGenerator",
    "copula": "synthtrial.generators.copula:CopulaGenerator",
    "smote": "synthtrial.generators.smote:SmoteGenerator",
    "bootstrap": "synthtrial.generators.bootstrap:BootstrapGenerator",
}


def make_generator(entry: GeneratorConfig | Any) -> ClassGenerator | OwnGenerator | Command:
    """`entry` is a config entry, or an object given to `compare`, which is copied."""
    if not isinstance(entry, GeneratorConfig):
        ours = f"{type(entry).__module__}:{type(entry).__name__}" in BUILT_IN.values()
        return copy.deepcopy(entry) if ours else OwnGenerator(entry, {}, None)
    if entry.command:
        return Command(entry.command, entry.timeout)
    if entry.is_built_in:
        return call(import_target(BUILT_IN[entry.target]), entry.params)
    return OwnGenerator(import_target(entry.target), entry.params, entry.timeout)
