"""Run the trials of one dataset without the workflow, and make its tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.config.arms import Fit, Scope, Source
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.generators.generated import GenerationSummary
from synthtrial.inference.predictions import Predictions
from synthtrial.study.fidelity.measuring import Fidelity, measure_fidelity
from synthtrial.study.scoring_tables import Tables, score_tables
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
    fidelity: dict[Source, Fidelity] = field(init=False, default_factory=dict)
    trials: dict[Scope, list[Fits]] = field(init=False)
    _error: UserError | None = field(init=False, default=None)  # of the first generator to fail

    def __post_init__(self) -> None:
        self.summaries = {source: GenerationSummary() for source in self.design.sources()}
        self.trials = {scope: [] for scope in self.design.scopes()}

    def run(self, numbers: Iterable[int]) -> None:
        design, balanced = self.design, self.design.class_weight == "balanced"
        with one_thread():
            for number in numbers:
                split = partition(self.dataset, design.seed, number, design.holdout)
                for share in design.real_fraction:
                    trial = Trial(self.dataset, split, design.seed, share, balanced)
                    fits: dict[str, Fits] = {name: {} for name in self.classifiers}
                    for name, source, arms in self._fit(trial, share):
                        fits[name] |= {Fit.of(arm, *source): made for arm, made in arms.items()}
                    for name, own in fits.items():
                        self.trials[name, share].append(own)

    def part(self, numbers: range) -> Self:
        """These trials as a run of their own, without what need not be sent back to this one."""
        other = replace(self)
        other.run(numbers)
        del other.dataset, other.generators, other.classifiers
        return other

    def add(self, part: Self) -> None:
        """Take in the trials that follow this run's own."""
        for source, summary in part.summaries.items():
            self._note(source, summary, part._error)
        self.fidelity |= part.fidelity
        for scope, trials in part.trials.items():
            self.trials[scope] += trials

    def predictions(self) -> dict[Scope, Iterator[Fits]]:
        """Each scope's trials, without the settings that failed in any of them."""

        def sound(share: float, trials: list[Fits]) -> Iterator[Fits]:
            failed = {s[:2] for s, made in self.summaries.items() if made.failure and s[2] == share}
            kept = ({f: made for f, made in own.items() if f[1:] not in failed} for own in trials)
            return filter(None, kept)

        return {scope: sound(scope[1], trials) for scope, trials in self.trials.items()}

    def scores(self, dataset: Dataset, design: Design, positive: str | None) -> Tables:
        """`score_tables`, for the design as it was given."""
        holdouts = (next(iter(fits.values())).rows for fits in max(self.trials.values(), key=_fits))
        fidelity = {source: measured.row() for source, measured in self.fidelity.items()}
        predictions = self.predictions()
        return score_tables(
            dataset, design, predictions, self.summaries, fidelity, holdouts, positive
        )

    def _fit(self, trial: Trial, share: float) -> Iterator[tuple[str, tuple[str, str], Arms]]:
        """Settings share their real arm, their control and their generated rows."""
        design, sources = self.design, [source for source in self.summaries if source[2] == share]
        for source in sources:
            if (rows := self._generate(trial, source)) is not None:
                arms = [arm for arm in design.arms_of(source[1]) if arm != "real"]
                for name, classifier in self.classifiers.items():
                    yield name, source[:2], trial.train(classifier, arms, rows)
        amounts = dict.fromkeys(source[1] for source in sources if design.has_control)
        for name, classifier in self.classifiers.items() if "real" in design.arms else ():
            yield name, ("", ""), trial.train(classifier, ["real"], None)
            for amount in amounts:
                yield name, ("", amount), trial.train_control(classifier, amount)
            if design.has_curve:
                yield name, ("", ""), trial.train_curve(classifier)

    def _generate(self, trial: Trial, source: Source) -> Any:
        if self.summaries[source].failure:
            return None
        try:
            generation = trial.generate(self.generators[source[0]], source[1])
        except UserError as error:
            self._note(source, GenerationSummary(failure=str(error)), error)
            return None
        self.summaries[source].add(generation)
        if trial.split.trial == 0:
            holdout, seed = trial.split.holdout, self.design.seed
            self.fidelity[source] = measure_fidelity(trial.training, holdout, generation.rows, seed)
        return generation.rows

    def _note(self, source: Source, summary: GenerationSummary, error: UserError | None) -> None:
        self.summaries[source].add(summary)
        self._error = self._error or error
        if self._error and all(own.failure for own in self.summaries.values()):
            raise self._error


def _fits(trials: list[Fits]) -> int:
    """The fewest fits that any of these trials has."""
    return min(map(len, trials))
