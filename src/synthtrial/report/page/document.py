"""The whole study as one HTML page, which needs no other file and runs no script."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from synthtrial.config.arms import SETTING
from synthtrial.report.page.templating import render
from synthtrial.report.text import findings, phrases
from synthtrial.report.text.phrases import Row
from synthtrial.report.text.references import cited_in


@dataclass(frozen=True)
class Reuse:
    config: Mapping[str, Any]
    attempts: Sequence[Row]
    rates: Sequence[Row]
    figure: str  # SVG


@dataclass(frozen=True)
class Contents:
    provenance: Mapping[str, Any]
    descriptions: Mapping[str, Any]  # by dataset
    comparisons: Sequence[Row]
    across: Sequence[Row]
    notes: Sequence[Row]
    panels: Mapping[str, str]  # HTML, for the datasets that have figures of their own
    setting: Row  # the one that those figures show
    figures: Mapping[str, str]  # SVG, by the name of its file
    methods: str
    latex: str
    most_lines: int  # of datasets and settings, in the forest plot and the tables
    incomplete: Sequence[str]  # the figures that leave some datasets or settings out
    reuse: Reuse | None


def report_page(contents: Contents) -> str:
    rows, config = contents.comparisons, contents.provenance["config"]
    lines = list(dict.fromkeys(map(_line, rows)))
    shown = set(lines[: contents.most_lines])
    swept = phrases.swept_columns(rows)
    return render(
        "page.html",
        **vars(contents)
        | {"panels": {name: Markup(html) for name, html in contents.panels.items()}},
        config=config,
        alpha=config["alpha"],
        margin=config["margin"],
        metric=phrases.metric_name(config["metric"]),
        swept=swept,
        settings=len(lines) // len(contents.descriptions),
        lines=len(lines),
        rows=[row for row in rows if _line(row) in shown],
        removed=[
            (test, row)
            for test in findings.TESTS
            for family in phrases.families(rows).values()
            for row in family
            if findings.fate(row, test, config["alpha"]) == "removed"
        ],
        references=cited_in(contents.methods),
        inline=_inline,
        source_name=_source_name,
    )


def _line(row: Row) -> tuple[Any, ...]:
    return row["dataset"], *(row[column] for column in SETTING)


def _inline(svg: str) -> Markup:
    """matplotlib's SVG without its prologue, and without what would clash with other figures."""
    body = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return Markup(re.sub(r'(?<=<g) id="[^"]*"', "", body))


def _source_name(source: str) -> str:
    """A report is passed around, so it leaves out folders, and a URL's password and query."""
    if source.startswith(("http://", "https://")):
        parts = urlsplit(source)
        return f"{parts.scheme}://{parts.hostname}{parts.path}"
    return PurePath(source).name
