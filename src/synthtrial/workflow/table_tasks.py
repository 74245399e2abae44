"""The config of each job that makes tables, figures or text from stored work."""

from dataclasses import dataclass
from typing import Any

from synthtrial.config.arms import Source
from synthtrial.config.design import Design, StudyConfig
from synthtrial.config.reuse_keys import ReuseConfig


@dataclass
class Differences:
    dataset: str
    design: Design  # as it was given, but for the levels, on which no score depends
    positive: str | None


@dataclass
class Tests:
    dataset: str
    design: Design  # resolved


@dataclass
class Adjust:
    study: StudyConfig
    code_hashes: dict[str, dict[str, str]]  # of the generators and of the classifiers, by name


@dataclass
class Panels:
    dataset: str
    sources: list[Source]  # those whose fidelity is among its inputs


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
    most_lines: int
    versions: dict[str, str | None]


@dataclass
class ReuseTables:
    seed: int
    alpha: float
    reuse: ReuseConfig
