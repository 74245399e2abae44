"""The config of each costly job. A field with `compare=False` may stop a job, but is in no key."""

from dataclasses import dataclass, field

from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.reuse_keys import ReuseConfig


@dataclass
class Load:
    dataset: str
    keys: DatasetConfig
    file_sha256: str | None
    holdout_sha256: str | None
    holdout: float  # the share that a split by time holds out


@dataclass
class Partition:
    dataset: str
    block: str
    seed: int
    holdout: float


@dataclass
class Generate:
    dataset: str
    block: str
    seed: int
    generator: GeneratorConfig
    per_class: str
    real_fraction: float
    holdout: float = field(compare=False)
    kept_trials: int = field(compare=False)  # how many trials' rows the disk must hold
    stays_compact: bool = field(compare=False)
    failure: str = field(default="", compare=False)  # a cause to store in place of rows


@dataclass
class Train:
    dataset: str
    block: str
    seed: int
    classifier: ClassifierConfig
    real_fraction: float
    class_weight: str
    arms: list[str]
    per_class: str = ""  # of the mixed arm whose counts the control takes
    curve: bool = False


@dataclass
class CheckClassifier:
    classifier: ClassifierConfig
    metric: str


@dataclass
class OneTrial:
    dataset: str
    trial: int
    seed: int
    generator: str
    per_class: str
    real_fraction: float


@dataclass
class ReuseRuns:
    block: str
    seed: int
    reuse: ReuseConfig
