"""The study as steps: which files each one reads, and its own part of the config."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from synthtrial.base.errors import UserError, suggest
from synthtrial.config.components import Component
from synthtrial.config.design import StudyConfig
from synthtrial.config.finding import local_files
from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.workflow import paths
from synthtrial.workflow.block_sizes import Layout, check_size
from synthtrial.workflow.hashes import digest, file_hash
from synthtrial.workflow.loads import Loads
from synthtrial.workflow.own_code import OwnCode
from synthtrial.workflow.steps import File, Step, Steps, stage, task_of
from synthtrial.workflow.table_tasks import Adjust, Differences, Tests
from synthtrial.workflow.trial_blocks import block_name, block_trials, trial_blocks
from synthtrial.workflow.trial_tasks import (
    CheckClassifier,
    Generate,
    Load,
    OneTrial,
    Partition,
    Train,
)

Entry = TypeVar("Entry")
Place = dict[str, str]  # wildcards


class Loaded(NamedTuple):
    """What is planned for one dataset. One that could not be loaded has no blocks."""

    design: StudyConfig  # with every key that depends on its classes settled
    rows: File
    blocks: list[str]
    layout: tuple[str, int] | None = None


class Plan:
    def __init__(
        self,
        config: StudyConfig,
        steps: Steps,
        loads: Loads,
        layout: Layout,
        own_code: Callable[[Component], OwnCode],
    ) -> None:
        self.config, self.steps, self.layout, self.loads = config, steps, layout, loads
        self._entries = {
            kind: {entry.name: entry for entry in getattr(config, f"{kind}s")}
            for kind in ("generator", "classifier")
        }
        self._own = cache(lambda kind, name: own_code(_named(self._entries[kind], name, kind)))
        self.loaded = cache(self._loaded)

    @stage(paths.LOAD)
    def load(self, dataset: str) -> Step:
        keys = _named(self.config.datasets, dataset, "dataset")
        hashes = {key: file_hash(path) for key, path in local_files(keys).items()}
        read = keys.model_copy(update={"positive": None})  # which only the statistics use
        task = Load(
            dataset, read, hashes.get("source"), hashes.get("holdout_source"), self.config.holdout
        )
        return Step(task, sources={getattr(keys, key): found for key, found in hashes.items()})

    @stage(paths.PARTITION)
    def partition(self, dataset: str, block: str) -> Step:
        design, rows, *_ = self.loaded(dataset)
        return Step(task_of(Partition, design, dataset=dataset, block=block), {"dataset": rows})

    @stage(paths.GENERATE)
    def generate(
        self, dataset: str, generator: str, per_class: str, real_fraction: str, block: str
    ) -> Step:
        own, loaded = self._own("generator", generator), self.loaded(dataset)
        design, entry = loaded.design, self._entries["generator"][generator]
        place = {"dataset": dataset, "block": block}
        task = task_of(
            Generate,
            design,
            **place,
            generator=entry,
            per_class=per_class,
            real_fraction=float(real_fraction),
            kept_trials=design.trial_count if design.keep_generated else 0,
            stays_compact=design.stays_compact(entry),
            failure="",
        )
        transient = () if design.keep_generated else ("generated",)
        inputs = self._split_rows(place)
        return Step(task, inputs, own=own, transient=transient, layout=loaded.layout)

    @stage(paths.TRAIN)
    def train(
        self,
        dataset: str,
        classifier: str,
        generator: str,
        per_class: str,
        real_fraction: str,
        block: str,
    ) -> Step:
        place = {"dataset": dataset, "real_fraction": real_fraction, "block": block}
        arms = [arm for arm in self.loaded(dataset).design.arms_of(per_class) if arm != "real"]
        made = self.generate(place | {"generator": generator, "per_class": per_class})
        inputs = {name: made[name] for name in ("generated", "generation")}
        return self._training(place, classifier, inputs, arms=arms)

    @stage(paths.TRAIN_REAL)
    def train_real(self, dataset: str, classifier: str, real_fraction: str, block: str) -> Step:
        place = {"dataset": dataset, "real_fraction": real_fraction, "block": block}
        curve = self.config.has_curve
        return self._training(place, classifier, {}, arms=["real"], curve=curve)

    @stage(paths.TRAIN_CONTROL)
    def train_control(
        self, dataset: str, classifier: str, per_class: str, real_fraction: str, block: str
    ) -> Step:
        place = {"dataset": dataset, "real_fraction": real_fraction, "block": block}
        return self._training(place, classifier, {}, arms=["control"], per_class=per_class)

    @stage({})
    def check_classifier(self, classifier: str) -> Step:
        entry, metric = self._entries["classifier"][classifier], self.config.probability_metric
        return Step(CheckClassifier(entry, str(metric)), own=self._own("classifier", classifier))

    @stage(paths.FIDELITY)
    def fidelity(self, dataset: str, generator: str, per_class: str, real_fraction: str) -> Step:
        return self._one_trial(dataset, generator, per_class, real_fraction, 0)

    @stage(paths.DIFFERENCES)
    def differences(self, dataset: str) -> Step:
        """Each list of predictions goes through the settings, block by block."""
        design, places = self.config, self.places(dataset)
        sources = self.sources(dataset)
        blocks = [
            own | {"block": block} for own in sources for block in self.loaded(dataset).blocks
        ]
        inputs: dict[str, File | list[File]] = {
            "dataset": self.load({"dataset": dataset})["dataset"],
            "splits": list(dict.fromkeys(self.partition(place)["splits"] for place in places)),
            "generation": [self.generate(place)["generation"] for place in blocks],
            "fidelity": [self.fidelity(place)["fidelity"] for place in sources],
            "predictions": [self.train(place)["predictions"] for place in places],
        }
        if "real" in design.arms:
            inputs["real"] = [self.train_real(place)["predictions"] for place in places]
        if design.has_curve:
            inputs["curve"] = [self.train_real(place)["curve"] for place in places]
        if design.has_control:
            inputs["control"] = [self.train_control(place)["predictions"] for place in places]
        scoring = design.without("alpha", "margin", "correction")
        return Step(Differences(dataset, scoring, design.datasets[dataset].positive), inputs)

    @stage(paths.TEST)
    def test(self, dataset: str) -> Step:
        scores = self.differences({"dataset": dataset})
        inputs = {name: scores[name] for name in ("evidence", "generation", "fidelity")}
        inputs["description"] = self.load({"dataset": dataset})["description"]
        return Step(Tests(dataset, self.loaded(dataset).design.without("correction")), inputs)

    @stage(paths.ADJUST)
    def adjust(self) -> Step:
        inputs = {name: self.of_each_dataset(self.differences, name) for name in paths.SCORED}
        for name in (*paths.TESTED, "tests", "bounds"):
            inputs[name] = self.of_each_dataset(self.test, name)
        inputs["descriptions"] = self.of_each_dataset(self.load, "description")
        study = self.config.model_copy(update={"reuse": ReuseConfig(), "block_trials": None})
        hashes = {
            f"{kind}s": {name: self._own(kind, name).key for name in entries}
            for kind, entries in self._entries.items()
        }
        return Step(Adjust(study, hashes), inputs, announced=True)

    @stage(paths.EXPORT)
    def export(
        self, dataset: str, generator: str, per_class: str, real_fraction: str, trial: str
    ) -> Step:
        return self._one_trial(dataset, generator, per_class, real_fraction, int(trial))

    def load_all(self) -> None:
        """Load the datasets side by side, and refuse a study that is too large."""
        self.loads.finish([self.load({"dataset": name}) for name in self.config.datasets])
        loaded = map(self.loaded, self.config.datasets)
        check_size(own.design for own in loaded if own.blocks)
        # A built-in's record says whether it gives probabilities, and the config has checked it.
        for entry in self.config.classifiers if self.config.probability_metric else ():
            if not entry.kind:
                self.loads.require(self.check_classifier({"classifier": entry.name}))

    def _one_trial(self, dataset: str, generator: str, amount: str, share: str, trial: int) -> Step:
        """A step that reads one trial's split and generated rows."""
        design, _, blocks, _ = self.loaded(dataset)
        if failed := self.load({"dataset": dataset}).failed:
            raise UserError(failed[0])
        if (block := next((b for b in blocks if trial in block_trials(b)), None)) is None:
            raise UserError(
                f"there is no trial {trial}: they run from 0 to {design.trial_count - 1}."
            )
        place = {"dataset": dataset, "block": block, "generator": generator}
        made = self.generate(place | {"per_class": amount, "real_fraction": share})
        source = {"generator": generator, "per_class": amount, "real_fraction": float(share)}
        task = task_of(OneTrial, design, dataset=dataset, trial=trial, **source)
        inputs = {name: made[name] for name in ("generated", "generation")}
        return Step(task, self._split_rows(place) | inputs)

    def of_each_dataset(self, stage: Callable[[Place], Step], output: str) -> list[File]:
        return [stage({"dataset": name})[output] for name in self.config.datasets]

    def places(self, dataset: str) -> list[Place]:
        """The wildcards of every setting's every block."""
        loaded = self.loaded(dataset)
        return [
            {"dataset": dataset, "block": block} | {k: str(v) for k, v in setting._asdict().items()}
            for setting in loaded.design.settings()
            for block in loaded.blocks
        ]

    def sources(self, dataset: str) -> list[Place]:
        """The wildcards of every source of generated rows."""
        sources = self.config.sources() if self.loaded(dataset).blocks else []
        keys = ("dataset", *paths.SOURCE)
        return [dict(zip(keys, map(str, (dataset, *own)), strict=True)) for own in sources]

    def _training(self, place: Place, classifier: str, more: dict[str, File], **arms: Any) -> Step:
        own, loaded = self._own("classifier", classifier), self.loaded(place["dataset"])
        entry, share = self._entries["classifier"][classifier], float(place["real_fraction"])
        given = place | {
            "classifier": entry,
            "real_fraction": share,
            "per_class": "",
            "curve": False,
        }
        task = task_of(Train, loaded.design, **given | arms)
        return Step(task, self._split_rows(place) | more, own=own, layout=loaded.layout)

    def _split_rows(self, place: Place) -> dict[str, File]:
        rows = self.loaded(place["dataset"]).rows
        return {"dataset": rows, "splits": self.partition(place)["splits"]}

    def _loaded(self, dataset: str) -> Loaded:
        step = self.load({"dataset": dataset})
        if (description := self.loads.description(step)) is None:
            return Loaded(self.config, step["dataset"], [])
        design = self.config.resolved(list(description["classes"].values()))
        rows = step["dataset"]._replace(content=description["trial_hash"])
        splits = digest(rows.content, design.seed, design.holdout)[:32]
        layout = self.layout.of_trials(splits, design, dataset)
        blocks = trial_blocks(design.trial_count, layout[1], design.block_trials)
        names = list(map(block_name, blocks))
        return Loaded(design, rows, names, None if design.block_trials else layout)


def _named(entries: Mapping[str, Entry], name: str, kind: str) -> Entry:
    if name not in entries:
        raise UserError(f'the config has no {kind} "{name}".{suggest(name, entries)}')
    return entries[name]
