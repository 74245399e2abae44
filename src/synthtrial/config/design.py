"""The study's keys, with their defaults and limits."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from synthtrial.base import limits
from synthtrial.config.arms import Correction, Setting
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


def _amount(given: Any) -> Any:
    if given in ("real", "balance"):
        return given
    if not str(given).isdecimal() or not 1 <= int(given) <= limits.PER_CLASS:
        raise ValueError(
            f'must be "real", "balance" or a whole number from 1 to {limits.PER_CLASS:,}, '
            f"not {given!r}."
        )
    return int(given)


if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[tuple(METRICS)]
Arm = Literal["mixed", "generated", "real"]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
PerClass = Annotated[int | Literal["real", "balance"], BeforeValidator(_amount)]
Fraction = Annotated[Number, Field(gt=0, le=1)]
DatasetName = Annotated[str, BeforeValidator(str), AfterValidator(check_name)]


class Design(Section):
    """What is done to every dataset: the keys that `synthtrial.compare` takes."""

    seed: Whole = 0
    """The root of every random stream."""
    trials: Whole = Field(15, ge=2, le=limits.TRIALS)
    """How many times each dataset is split."""
    holdout: Number = Field(0.2, gt=0, lt=1)
    """The share of rows that each trial holds out."""
    per_class: tuple[PerClass, ...] = Field((1000,), min_length=1)
    """Generated rows for each class: a number, "real", "balance", or a list to sweep."""
    real_fraction: tuple[Fraction, ...] = Field((1.0,), min_length=1)
    """The share of training rows to use, or a list to sweep."""
    arms: tuple[Arm, ...] = Field(("mixed", "generated", "real"), min_length=2)
    """What to train on: real and generated rows, generated rows only, real rows only."""
    generators: tuple[GeneratorConfig, ...] = Field(
        (GeneratorConfig(name="gaussian"),), min_length=1
    )
    """Built-in names, or entries with `name` and `use` or `command`."""
    classifiers: tuple[ClassifierConfig, ...] = Field((ClassifierConfig(name="svm"),), min_length=1)
    """Built-in names, or entries with `name` and `use`."""
    metric: MetricName = "accuracy"
    """The score that the arms are compared on."""
    alpha: Number = Field(0.05, gt=0, le=0.5)
    """The level of every test. Intervals cover 1 - alpha."""
    correction: Correction = "fdr_bh"
    """How p-values are adjusted within a family."""
    margin: Number = Field(0.01, ge=0, lt=1)
    """A difference smaller than this does not matter."""

    @field_validator(
        "per_class", "real_fraction", "arms", "generators", "classifiers", mode="before"
    )
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        given = given.tolist() if hasattr(given, "tolist") else given  # NumPy's and pandas' types
        return list(given) if isinstance(given, list | tuple | range) else [given]

    @field_validator("per_class", "real_fraction", "arms", "generators", "classifiers")
    @classmethod
    def _no_repeats(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        check_distinct(getattr(entry, "name", entry) for entry in entries)
        return entries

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
        return self

    def settings(self) -> list[Setting]:
        sweep = product(self.generators, self.per_class, self.real_fraction, self.classifiers)
        return [Setting(g.name, str(amount), share, c.name) for g, amount, share, c in sweep]

    def ranked_by_svm(self) -> list[str]:
        """Under roc_auc, the names that the built-in linear SVM goes by."""
        return [c.name for c in self.classifiers if c.has("compact") and self.metric == "roc_auc"]

    def stays_compact(self, generator: GeneratorConfig) -> bool:
        """Whether this generator's draws are never expanded to all columns."""
        return all(entry.has("compact") for entry in (generator, *self.classifiers))

    def arms_of(self, per_class: str) -> list[str]:
        """A setting's arms. Balancing gives the largest class no rows, hence no generated arm."""
        possible = ("mixed", "real") if per_class == "balance" else ("mixed", "generated", "real")
        return [arm for arm in possible if arm in self.arms]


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
