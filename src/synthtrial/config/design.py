"""The study's keys, with their defaults and limits."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from synthtrial.base import limits
from synthtrial.base.wording import listing
from synthtrial.config.arms import AMOUNTS, Correction, Scope, Setting, Source
from synthtrial.config.automatic import auto_trials, is_uneven
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.naming import check_distinct, check_name
from synthtrial.config.report_keys import ReportConfig
from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.config.section import Section


def _not_boolean(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("must be a number.")
    return given


def _whole_or(words: tuple[str, ...], least: int, most: int) -> BeforeValidator:
    def check(given: Any) -> Any:
        if given in words:
            return given
        text = str(given).removesuffix(".0")
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ValueError(
                f"must be {listing(words)} or a whole number from {least} to {most:,}, "
                f"not {given!r}."
            )
        return int(text)

    return BeforeValidator(check)


if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[("auto", *METRICS)]
Arm = Literal["mixed", "generated", "real"]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
PerClass = Annotated[
    int | Literal["auto", "real", "balance"], _whole_or(tuple(AMOUNTS), 1, limits.PER_CLASS)
]
Trials = Annotated[int | Literal["auto"], _whole_or(("auto",), 2, limits.TRIALS)]
Fraction = Annotated[Number, Field(gt=0, le=1)]
DatasetName = Annotated[str, BeforeValidator(str), AfterValidator(check_name)]


class Design(Section):
    """What is done to every dataset: the keys that `synthtrial.compare` takes."""

    seed: Whole = 0
    """The root of every random stream."""
    trials: Trials = "auto"
    """How many times each dataset is split. "auto" is 100 for a small table, and 15 at least."""
    holdout: Number = Field(0.2, gt=0, lt=1)
    """The share of rows that each trial holds out."""
    per_class: tuple[PerClass, ...] = Field(("auto",), min_length=1)
    """Generated rows for each class: a number, "auto", "real", "balance", or a list to sweep."""
    real_fraction: tuple[Fraction, ...] = Field((1.0,), min_length=1)
    """The share of training rows to use, or a list to sweep."""
    arms: tuple[Arm, ...] = Field(("mixed", "generated", "real"), min_length=2)
    """What to train on: real and generated rows, generated rows only, real rows only."""
    control: bool = True
    """Whether to train on the real rows repeated to the mixed arm's counts, too."""
    curve: bool = True
    """Whether to measure the real arm's learning curve, which gives the worth of generated rows."""
    generators: tuple[GeneratorConfig, ...] = Field(
        (GeneratorConfig(name="gaussian"),), min_length=1
    )
    """Built-in names, or entries with `name` and `use` or `command`."""
    classifiers: tuple[ClassifierConfig, ...] = Field((ClassifierConfig(name="svm"),), min_length=1)
    """Built-in names, or entries with `name` and `use`."""
    metric: tuple[MetricName, ...] = Field(("auto",), min_length=1)
    """The score to compare, or a list whose first entry decides the answers."""
    class_weight: Literal["auto", "balanced", "none"] = "auto"
    """Whether every arm weighs its classes evenly. "auto" does where that is fair to the metric."""
    alpha: Number = Field(0.05, gt=0, le=0.5)
    """The level of every test. Intervals cover 1 - alpha."""
    correction: Correction = "fdr_bh"
    """How p-values are adjusted within a family."""
    margin: Number = Field(0.01, ge=0, lt=1)
    """A difference smaller than this does not matter."""

    @field_validator(
        "per_class", "real_fraction", "arms", "generators", "classifiers", "metric", mode="before"
    )
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        given = given.tolist() if hasattr(given, "tolist") else given  # NumPy's and pandas' types
        return list(given) if isinstance(given, list | tuple | range) else [given]

    @field_validator("per_class", "real_fraction", "arms", "generators", "classifiers", "metric")
    @classmethod
    def _no_repeats(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        check_distinct(getattr(entry, "name", entry) for entry in entries)
        return entries

    @field_validator("class_weight", mode="before")
    @classmethod
    def _none(cls, given: Any) -> Any:
        return "none" if given is None else given

    @model_validator(mode="after")
    def _scorable(self) -> Self:
        for entry in self.classifiers:
            if (
                self.probability_metric
                and entry.kind
                and not entry.kind.probabilities
                and not entry.params.get("probability")
            ):
                raise ValueError(no_probabilities(self.probability_metric, entry.name))
        return self

    @model_validator(mode="after")
    def _runnable(self) -> Self:
        count = len(self.generators) * len(self.per_class)
        count *= len(self.real_fraction) * len(self.classifiers)
        if count > limits.SETTINGS:
            raise ValueError(
                f"the sweep has {count:,} settings, and the limit is {limits.SETTINGS:,}. Shorten "
                "`generators`, `classifiers`, `per_class` or `real_fraction`."
            )
        if any(len(self.arms_of(str(amount))) < 2 for amount in self.per_class):
            raise ValueError(
                "`per_class: balance` has no generated arm, so `arms` needs mixed and real."
            )
        return self

    def resolved(self, class_sizes: Sequence[int]) -> Self:
        """The design for one dataset, with every key that depends on its classes settled."""
        uneven = is_uneven(class_sizes)
        chosen = "balanced_accuracy" if uneven else "accuracy"
        metric = tuple(dict.fromkeys(chosen if name == "auto" else name for name in self.metric))
        automatic = {
            "trials": auto_trials(sum(class_sizes), all(entry.kind for entry in self.generators)),
            "class_weight": "balanced" if uneven and METRICS[metric[0]].by_class else "none",
        }
        wanted = {key: value for key, value in automatic.items() if getattr(self, key) == "auto"}
        return self.model_copy(update=wanted | {"metric": metric})

    def without(self, *keys: str) -> "Design":
        """Its own keys alone, with these at their defaults."""
        kept = {key: getattr(self, key) for key in Design.model_fields if key not in keys}
        return Design.model_construct(**kept)

    @property
    def trial_count(self) -> int:
        """The trials of a resolved design. Otherwise, the most that any dataset can get."""
        return auto_trials(0, True) if self.trials == "auto" else self.trials

    @property
    def probability_metric(self) -> str | None:
        """The first metric that needs probabilities, if any does."""
        return next(
            (m for m in self.metric if m in METRICS and METRICS[m].needs_probabilities), None
        )

    @property
    def has_control(self) -> bool:
        return self.control and "mixed" in self.arms and "real" in self.arms

    @property
    def has_curve(self) -> bool:
        return self.curve and "real" in self.arms

    def settings(self) -> list[Setting]:
        sweep = product(self.generators, self.per_class, self.real_fraction, self.classifiers)
        return [Setting(g.name, str(amount), share, c.name) for g, amount, share, c in sweep]

    def stays_compact(self, generator: GeneratorConfig) -> bool:
        """Whether this generator's draws are never expanded to all columns."""
        return all(entry.has("compact") for entry in (generator, *self.classifiers))

    def arms_of(self, per_class: str) -> list[str]:
        """A setting's arms. Balancing gives the largest class no rows, hence no generated arm."""
        possible = ("mixed", "real") if per_class == "balance" else ("mixed", "generated", "real")
        return [arm for arm in possible if arm in self.arms]

    def trained_arms(self, per_class: str) -> list[str]:
        return self.arms_of(per_class) + ["control"] * self.has_control

    def scopes(self) -> list[Scope]:
        return list(dict.fromkeys(setting.scope for setting in self.settings()))

    def sources(self) -> list[Source]:
        return list(dict.fromkeys(setting.source for setting in self.settings()))


# The keys that apply where the generated rows and the holdout are given.
JUDGE_KEYS = ("metric", "class_weight", "control", "curve", "alpha", "margin", "seed")


class StudyConfig(Design):
    """A whole config file."""

    datasets: dict[DatasetName, DatasetConfig] = Field(min_length=1, max_length=limits.DATASETS)
    """Each dataset's name, and where and how to read it."""
    keep_generated: bool = True
    """False deletes generated rows once they are trained on, which saves disk."""
    block_trials: Whole | None = Field(None, ge=1)
    """Trials in one job. By default it is chosen for you. No result depends on it."""
    report: ReportConfig = ReportConfig()
    """What the report shows."""
    reuse: ReuseConfig = ReuseConfig()
    """The sizes of the reuse experiment."""

    @field_validator("datasets", mode="before")
    @classmethod
    def _bare_sources(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("must map each name to its keys, as in `iris: {source: iris.csv}`.")
        check_distinct(given)
        return {name: {"source": v} if isinstance(v, str) else v for name, v in given.items()}


def default_text(key: str) -> str:
    """A study key's default, as it is written in a config."""
    default = Design.model_fields[key].default
    items = default if isinstance(default, tuple) else [default]
    text = ", ".join(str(getattr(item, "name", item)).lower() for item in items)
    return f"[{text}]" if len(items) > 1 else text


def no_probabilities(metric: str, classifier: str) -> str:
    return (
        f'`{metric}` needs probabilities, and the classifier "{classifier}" gives none. '
        "Choose one that does, such as logistic, or another `metric`."
    )
