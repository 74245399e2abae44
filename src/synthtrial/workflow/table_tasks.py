"""The config of each job that makes tables, figures or text from stored work."""

from dataclasses import dataclass
from typing import Any

from synthtrial.config.arms import Setting
from synthtrial.config.design import StudyConfig
from synthtrial.config.reuse_keys import ReuseConfig


@dataclass
class Differences:
    dataset: str
    settings: list[Setting]
    trials: int
    arms: tuple[str, ...]
    metric: str
    positive: str | None
    ranked_by_svm: list[str]


@dataclass
class Tests:
    dataset: str
    settings: list[Setting]
    metric: str
    alpha: float
    margin: float


@dataclass
class Adjust:
    study: StudyConfig
    code_hashes: dict[str, dict[str, str]]  # of the generators and of the classifiers, by name


@dataclass
class OneTrial:
    dataset: str
    trial: int
    seed: int
    generator: str
    per_class: str
    real_fraction: float


@dataclass
class Panels:
    dataset: str
    setting: dict[str, Any]
    generators: list[str]


@dataclass
class Figure:
    kind: str  # the name of its record
    arguments: dict[str, Any]
    page: tuple[int, int] | None = None
    datasets: list[str] | None = None  # if not all


@dataclass
class Report:
    drawn: list[str]
    figures: list[str]
    incomplete: list[str]
    setting: dict[str, Any]
    most_lines: int
    versions: dict[str, str | None]


@dataclass
class ReuseTables:
    seed: int
    alpha: float
    reuse: ReuseConfig
