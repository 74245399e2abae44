"""Run every trial of one dataset in this process."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.config.arms import Fit, Scope, Source
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.generators.generated import GenerationSummary
from synthtrial.inference.predictions import Predictions
from synthtrial.study.fidelity.measuring import Fidelity, measure_fidelity
from synthtrial.study.trial import Arms, Trial

Fits = dict[Fit, Predictions]


@dataclass
class Run:
    """`design` is resolved. Generators and classifiers are config entries or objects, by name."""

    dataset: Dataset
    design: Design
    generators: Mapping[str, Any]
    classifiers: Mapping[str, Any]
    summaries: dict[Source, GenerationSummary] = field(init=False)
    fidelity: dict[Source, Fidelity] = field(default_factory=dict)
    errors: list[UserError] = field(default_factory=list)
    _trials: dict[Scope, list[Fits]] = field(init=False)

    def __post_init__(self) -> None:
        self.summaries = {source: GenerationSummary() for source in self.design.sources()}
        self._trials = {scope: [] for scope in self.design.scopes()}

    def run(self, trials: Iterable[int]) -> None:
        design = self.design
        for number in trials:
            split = partition(self.dataset, design.seed, number, design.holdout)
            for share in design.real_fraction:
                trial = Trial(
                    self.dataset, split, design.seed, share, design.class_weight == "balanced"
                )
                fits: dict[str, Fits] = {name: {} for name in self.classifiers}
                for name, source, arms in self._fit(trial, share):
                    fits[name] |= {Fit.of(arm, *source): made for arm, made in arms.items()}
                for name, own in fits.items():
                    self._trials[name, share].append(own)

    def predictions(self) -> dict[Scope, Iterator[Fits]]:
        """Each scope's trials, without the settings that failed in any of them."""

        def sound(share: float, trials: list[Fits]) -> Iterator[Fits]:
            failed = {
                source[:2]
                for source, made in self.summaries.items()
                if made.failure and source[2] == share
            }
            kept = (
                {fit: made for fit, made in own.items() if fit[1:] not in failed} for own in trials
            )
            return filter(None, kept)

        return {scope: sound(scope[1], trials) for scope, trials in self._trials.items()}

    def _fit(self, trial: Trial, share: float) -> Iterator[tuple[str, tuple[str, str], Arms]]:
        """Settings share their real arm, their control and their generated rows."""
        design, amounts = self.design, list(map(str, self.design.per_class))
        for generator, amount in product(self.generators, amounts):
            if (rows := self._generate(trial, (generator, amount, share))) is not None:
                arms = [arm for arm in design.arms_of(amount) if arm != "real"]
                for name, classifier in self.classifiers.items():
                    yield name, (generator, amount), trial.train(classifier, arms, rows)
        for name, classifier in self.classifiers.items() if "real" in design.arms else ():
            yield name, ("", ""), trial.train(classifier, ["real"], None)
            for amount in amounts if design.has_control else ():
                yield name, ("", amount), trial.train_control(classifier, amount)
            if design.has_curve:
                yield name, ("", ""), trial.train_curve(classifier)

    def _generate(self, trial: Trial, source: Source) -> Any:
        if self.summaries[source].failure:
            return None
        try:
            generation = trial.generate(self.generators[source[0]], source[1])
        except UserError as error:
            self.summaries[source] = GenerationSummary(failure=str(error))
            self.errors.append(error)
            if len(self.errors) == len(self.summaries):
                raise self.errors[0] from self.errors[0].__cause__
            return None
        self.summaries[source].add(generation)
        if trial.split.trial == 0:
            rows, seed = generation.rows, self.design.seed
            self.fidelity[source] = measure_fidelity(
                trial.training, trial.split.holdout, rows, seed
            )
        return generation.rows
