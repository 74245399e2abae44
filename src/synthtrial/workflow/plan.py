"""The study as jobs: which files each one reads, and its own part of the config.

A job's `task` is the JSON that Snakemake compares between runs. It holds that part of the config,
a hash of the job's code and a hash of the tasks upstream, and nothing else.
"""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import yaml

from synthtrial.base.errors import suggest
from synthtrial.config.components import Component
from synthtrial.config.design import StudyConfig
from synthtrial.workflow import paths
from synthtrial.workflow.block_sizes import Layout
from synthtrial.workflow.keys import code_key, digest, file_hash, versions
from synthtrial.workflow.own_code import component_key
from synthtrial.workflow.trial_blocks import block_name, block_trials, trial_blocks


def of_wildcards(method: Callable[..., Any]) -> Callable[..., Any]:
    """Let Snakemake call a method with the wildcards that it names, and remember its answers."""
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]
    remembered = cache(method)

    def call(self: Any, wildcards: Any) -> Any:
        return remembered(self, *(wildcards[name] for name in names))

    return call


class Plan:
    def __init__(self, config: StudyConfig, scripts: Path, layout: Layout) -> None:
        self.config, self.layout = config, layout
        self._code = cache(lambda name: code_key(scripts / f"{name}.py"))
        self._entry = cache(self._hashed_entry)
        self.blocks = cache(self._blocks)

    def task(self, script: str, config: dict[str, Any], upstream: Iterable[str] = ()) -> str:
        key = digest(self._code(script), versions(), *upstream)
        return json.dumps({"script": script, "config": config, "key": key}, sort_keys=True)

    def keys(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self.config, name) for name in names}

    @of_wildcards
    def load(self, dataset: str) -> str:
        keys = _named(self.config.datasets, dataset, "dataset")
        source_hash = file_hash(keys.source) if keys.is_file else None
        given = keys.model_dump(mode="json", exclude_defaults=True)
        return self.task("load", {"dataset": dataset, "keys": given, "file_sha256": source_hash})

    @of_wildcards
    def partition(self, dataset: str, block: str) -> str:
        config = {"dataset": dataset, "block": block, **self.keys("seed", "holdout")}
        return self.task("partition", config, [self.load(config)])

    @of_wildcards
    def generate(
        self, dataset: str, generator: str, per_class: str, real_fraction: str, block: str
    ) -> str:
        config = {"dataset": dataset, "block": block, "seed": self.config.seed}
        entry, code = self._entry("generator", generator)
        config |= {
            "generator": entry,
            "per_class": per_class,
            "real_fraction": float(real_fraction),
        }
        return self.task("generate", config, [self.partition(config), code])

    @of_wildcards
    def train(
        self,
        dataset: str,
        classifier: str,
        generator: str,
        per_class: str,
        real_fraction: str,
        block: str,
    ) -> str:
        place = {"dataset": dataset, "real_fraction": real_fraction, "block": block}
        arms = [arm for arm in self.config.arms_of(per_class) if arm != "real"]
        upstream = self.generate(place | {"generator": generator, "per_class": per_class})
        return self._train(place, classifier, arms, upstream)

    @of_wildcards
    def train_real(self, dataset: str, classifier: str, real_fraction: str, block: str) -> str:
        place = {"dataset": dataset, "real_fraction": real_fraction, "block": block}
        return self._train(place, classifier, ["real"], self.partition(place))

    def _train(self, place: dict[str, str], classifier: str, arms: list[str], upstream: str) -> str:
        entry, code = self._entry("classifier", classifier)
        config = {**place, "real_fraction": float(place["real_fraction"]), "seed": self.config.seed}
        return self.task("train", config | {"classifier": entry, "arms": arms}, [upstream, code])

    @of_wildcards
    def differences(self, dataset: str) -> str:
        places = self.places(dataset)
        upstream = [self.train(place) for place in places]
        upstream += [self.train_real(place) for place in places if "real" in self.config.arms]
        config: dict[str, Any] = {"dataset": dataset, "settings": self.config.settings()}
        config["ranked_by_svm"] = self.config.ranked_by_svm()
        return self.task("differences", config | self.keys("metric", "trials", "arms"), upstream)

    @of_wildcards
    def predictions(self, dataset: str) -> dict[str, list[str]]:
        """What `differences` reads. Each list goes through the settings, block by block."""
        patterns = {"predictions": paths.PREDICTIONS, "generation": paths.GENERATION}
        if "real" in self.config.arms:
            patterns["real"] = paths.REAL_PREDICTIONS
        places = self.places(dataset)
        return {name: [path.format(**p) for p in places] for name, path in patterns.items()}

    @of_wildcards
    def test(self, dataset: str) -> str:
        config = {"dataset": dataset, "settings": self.config.settings()}
        upstream = [self.differences(config)]
        return self.task("test", config | self.keys("metric", "alpha", "margin"), upstream)

    @of_wildcards
    def adjust(self) -> str:
        config = self.config.model_dump(mode="json", exclude={"reuse", "block_trials"})
        return self.task(
            "adjust", config, [self.test({"dataset": d}) for d in self.config.datasets]
        )

    @of_wildcards
    def export(
        self, dataset: str, generator: str, per_class: str, real_fraction: str, trial: str
    ) -> str:
        place = {"dataset": dataset, "generator": generator, "per_class": per_class}
        place |= {"real_fraction": real_fraction, "block": self.block_of(dataset, int(trial))}
        config = place | {"trial": int(trial), "seed": self.config.seed}
        return self.task("export", config, [self.generate(place)])

    def in_block(self, pattern: str) -> Callable[[Any], str]:
        """An input function: the file of the block that holds the wildcard `trial`."""
        return lambda w: pattern.format(**w, block=self.block_of(w.dataset, int(w.trial)))

    def block_of(self, dataset: str, trial: int) -> str:
        for block in self.blocks(dataset):
            if trial in block_trials(block):
                return block
        return refuse_target(
            f"there is no trial {trial}: they run from 0 to {self.config.trials - 1}."
        )

    def each_dataset(self, patterns: dict[str, str]) -> dict[str, list[str]]:
        names = self.config.datasets
        return {
            key: [path.format(dataset=name) for name in names] for key, path in patterns.items()
        }

    def places(self, dataset: str) -> list[dict[str, str]]:
        """The wildcards of every setting's every block."""
        return [
            {"dataset": dataset, "block": block} | {k: str(v) for k, v in setting._asdict().items()}
            for setting in self.config.settings()
            for block in self.blocks(dataset)
        ]

    def _blocks(self, dataset: str) -> list[str]:
        _named(self.config.datasets, dataset, "dataset")
        pieces = self.layout.pieces(dataset)
        blocks = trial_blocks(self.config.trials, pieces, self.config.block_trials)
        return list(map(block_name, blocks))

    def _hashed_entry(self, kind: str, name: str) -> tuple[dict[str, Any], str]:
        entries = {entry.name: entry for entry in getattr(self.config, f"{kind}s")}
        entry: Component = _named(entries, name, kind)
        # A longer timeout changes no result.
        given = entry.model_dump(mode="json", exclude_defaults=True, exclude={"timeout"})
        if entry.params:  # JSON would turn keys into text, and lose infinity
            given["params"] = yaml.safe_dump(entry.params)
        return given, component_key(entry)


def refuse_target(cause: str) -> NoReturn:
    """Exit, since Snakemake would wrap an error from a rule's functions in a traceback."""
    raise SystemExit(f"synthtrial: {cause}")


def _named(entries: dict[str, Any], name: str, kind: str) -> Any:
    if name not in entries:
        refuse_target(f'the config has no {kind} "{name}".{suggest(name, entries)}')
    return entries[name]
