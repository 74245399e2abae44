"""The whole study as one HTML page, which needs no other file and runs no script."""

import re
from base64 import b64encode
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from synthtrial.config.arms import SETTING
from synthtrial.report.figures.palette import ARMS
from synthtrial.report.page.learning import learning_curve
from synthtrial.report.page.templating import render
from synthtrial.report.text import findings, phrases
from synthtrial.report.text.brief import briefs, worth_sentence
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
    tables: Mapping[str, Sequence[Row]]  # the study's, by name
    panels: Mapping[str, str]  # HTML, for the datasets that have figures of their own
    figures: Mapping[str, str]  # SVG, by the name of its file
    pdfs: Mapping[str, bytes]  # likewise
    methods: str
    latex: Mapping[str, str]  # by the name of its file
    most_lines: int  # of datasets and settings, in the forest plot and the tables
    incomplete: Sequence[str]  # the figures that leave some datasets or settings out
    reuse: Reuse | None


def report_page(contents: Contents) -> str:
    config, panels = contents.provenance["config"], contents.panels
    rows = phrases.deciding(contents.tables["comparisons"])
    return render(
        "page.html",
        **vars(contents)
        | {"panels": {name: Markup(html) for name, html in panels.items()}}
        | findings_of(contents.tables, config, panels, contents.most_lines),
        judged=False,
        removed=[
            (test, row)
            for test in findings.TESTS
            for family in phrases.families(rows).values()
            for row in family
            if findings.fate(row, test, config["alpha"]) == "removed"
        ],
        references=cited_in(contents.methods),
        inline=_inline,
        embedded=_embedded,
        source_name=_source_name,
    )


def findings_of(
    tables: Mapping[str, Sequence[Row]], config: Row, drawn: Container[str], most_lines: int
) -> dict[str, Any]:
    """What the sections on answers, ranking, worth, differences and fidelity are filled from."""
    rows = phrases.deciding(tables["comparisons"])
    # A table that is cut short keeps the settings that the answers name.
    named = set(map(_line, tables["answers"]))
    lines = {line: place for place, line in enumerate(dict.fromkeys(map(_line, rows)))}
    shown = {line for line, place in lines.items() if place < most_lines or line in named}
    curves, answers = (phrases.by_scope(tables[name]) for name in ("curve", "answers"))
    return {
        **tables,
        "config": config,
        "alpha": config["alpha"],
        "margin": config["margin"],
        "metric": phrases.metric_names(rows),
        "swept": phrases.swept_columns(rows),
        "places": {name: place for place, name in enumerate(phrases.grouped(rows, "dataset"), 1)},
        "lines": len(lines),
        "most_lines": most_lines,
        "unlisted": list(dict.fromkeys(line[0] for line, at in lines.items() if at >= most_lines)),
        "rows": [row for row in tables["comparisons"] if _line(row) in shown],
        "ranked": phrases.by_scope(row for row in tables["ranking"] if _line(row) in shown),
        "briefs": briefs(tables, config["margin"], config["correction"]),
        "learning": {
            scope: learning_curve(points, answers[scope])
            for scope, points in curves.items()
            if scope[0] in drawn and scope[2] == max(config["real_fraction"])
        },
        "anchor": lambda row, name: f"{name}-{lines[_line(row)]}" if _line(row) in shown else "",
        "worth_sentence": worth_sentence,
        "ARMS": ARMS,
    }


def _embedded(content: str | bytes) -> str:
    """A link that holds its file, and so works wherever the page is sent."""
    data = content.encode() if isinstance(content, str) else content
    return f"data:application/octet-stream;base64,{b64encode(data).decode()}"


def _line(row: Row) -> tuple[Any, ...]:
    return row["dataset"], *(row[column] for column in SETTING)


def _inline(svg: str) -> Markup:
    """matplotlib's SVG without its prologue, and without what would clash with other figures."""
    body = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    sized = re.sub(r'width="([\d.]+pt)"', r'style="--printed:\1"', body, count=1)
    return Markup(re.sub(r'(?<=<g) id="[^"]*"', "", sized))


def _source_name(source: str) -> str:
    """A report is passed around, so it leaves out folders, and a URL's password and query."""
    if source.startswith(("http://", "https://")):
        parts = urlsplit(source)
        return f"{parts.scheme}://{parts.hostname}{parts.path}"
    return PurePath(source).name
