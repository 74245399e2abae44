"""Fill the HTML templates. Every value is escaped unless it is marked as markup."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from synthtrial.base.wording import counted, level, shortened
from synthtrial.config.arms import COMPARISONS, QUESTIONS
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.report.text import findings, numbers, phrases


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "phrases": phrases,
        "findings": findings,
        "level": level,
        "shortened": shortened,
        "COMPARISONS": COMPARISONS,
        "METRICS": METRICS,
        "QUESTIONS": QUESTIONS,
    }
    environment.filters |= {
        "score": numbers.score,
        "signed": numbers.signed,
        "interval": numbers.interval,
        "p": numbers.p_value,
        "counted": counted,
        "thousands": "{:,}".format,
        "percent": "{:.1%}".format,
    }
    environment.tests["rebalanced"] = phrases.shows_balanced
    return environment
