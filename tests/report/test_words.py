"""What the report, the terminal and a notebook say."""

import math
import re
import subprocess
import sys
from base64 import b64decode
from collections import defaultdict

import pandas as pd
import pytest
from projects import ROOT
from report.reading import LABELS, ORDER, assert_numbers, find, parse, text

from synthtrial.base.files import read_json
from synthtrial.config.design import Design
from synthtrial.report.page.document import Contents, report_page
from synthtrial.report.page.notebook import study_html
from synthtrial.report.text import numbers, phrases
from synthtrial.report.text.terminal import summary
from synthtrial.workflow.paths import REPORTED


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_the_page_never_says_no_difference(name, request):
    page = parse((request.getfixturevalue(name).results / "report.html").read_text("utf-8"))
    assert not re.search("no (significant )?difference|accept", text(page.find("body")), re.I)


def test_odd_labels_stay_text_on_the_page(plain):
    page = parse((plain.results / "report.html").read_text("utf-8"))
    block = find(page, "details", "dataset")[0]
    assert block.find("summary/h3").text == "a_odd 岩石"
    assert [
        cell.text for cell in find(block, "figure", "recall")[0].findall(".//tbody/tr/th")
    ] == sorted(LABELS)
    assert [text(key) for key in find(block, "span", "key")] == sorted(LABELS)
    assert "<i>empty</i>: empty" in text(block.find("dl"))
    assert not [*block.iter("b"), *block.iter("i")]


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_the_page_loads_nothing_and_its_links_lead_somewhere(name, request):
    results = request.getfixturevalue(name).results
    html = (results / "report.html").read_text("utf-8")
    ids = {element.get("id") for element in parse(html).iter()}
    assert not re.search(r"<script|\ssrc=|@import|url\((?!#)", html)
    assert str(results.parent) not in html
    for link in set(re.findall(r'href="([^"]*)"', html)) - {"data:,"}:
        assert link[1:] in ids if link.startswith("#") else link.startswith("data:")
    for link in parse(html).iterfind(".//a[@download]"):
        content = b64decode(link.get("href").partition(",")[2])
        assert content == (results / "paper" / link.get("download")).read_bytes()


def page_with(project, source="data.csv", most_lines=1000, **columns):
    tables = {name: project.table(name) for name in REPORTED}
    tables["comparisons"] = tables["comparisons"].assign(**columns)
    facts = read_json(project.results / "datasets/d_apart/description.json")
    facts["config"]["keys"]["source"] = source
    contents = Contents(
        read_json(project.results / "provenance.json"),
        dict.fromkeys(project.config["datasets"], facts),
        {name: table.to_dict("records") for name, table in tables.items()},
        **{"panels": {}, "figures": {}, "pdfs": {}, "methods": "", "latex": defaultdict(str)},
        **{"most_lines": most_lines, "incomplete": [], "reuse": None},
    )
    return parse(report_page(contents))


def test_a_study_too_large_for_the_page_says_so(plain):
    notice = find(page_with(plain, most_lines=4), "p", "notice")[0]
    assert_numbers(text(notice), [4, 6])
    assert "That shortens e_near, f_wide." in text(notice)
    page = parse((plain.results / "report.html").read_text("utf-8"))
    assert "To draw d_apart, e_near, f_wide too" in text(page.find(".//section[@id='learning']"))


def test_a_datasets_figures_name_its_leading_setting_and_its_columns(sweep):
    page = parse((sweep.results / "report.html").read_text("utf-8"))
    answers = sweep.table("answers").query("question == 'add' and real_fraction == 1")
    for block, row in zip(
        find(page, "details", "dataset"), answers.to_dict("records"), strict=True
    ):
        assert phrases.setting_name(row) in text(find(block, "p", "setting")[0])
        assert "Numeric x0, x1, x2" in text(block)


def test_a_sampled_p_value_is_marked(plain):
    section = page_with(plain, exact=False).find(".//section[@id='differences']")
    assert {text(cell)[-1] for cell in section.iterfind(".//td[@data-label='p, these rows']")} == {
        "~"
    }
    assert "~ marks a p-value that was sampled" in text(section)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("/home/me/secret/data.csv", "data.csv"),
        ("https://me:secret@example.org/data.csv?token=secret", "https://example.org/data.csv"),
    ],
)
def test_a_source_is_shown_without_its_private_parts(plain, source, shown):
    words = text(page_with(plain, source))
    assert f"Source {shown} " in words
    assert "secret" not in words


def test_a_notebook_shows_the_comparisons_as_tables(study):
    shown = parse(study._repr_html_())
    rows = study.comparisons.set_index("comparison").loc[ORDER]
    for line, row in zip(shown.findall(".//tbody/tr"), rows.itertuples(), strict=True):
        expected = [row.mean_a, row.mean_b, row.difference, row.ci_low, row.ci_high]
        assert_numbers(" ".join(map(text, line[:5])), expected)
        assert row.verdict in text(line)


@pytest.mark.parametrize("name", LABELS)
def test_odd_names_stay_text_in_a_notebook(study, name):
    notes = pd.DataFrame({"text": [name]})
    tables = {key: getattr(study, key).assign(dataset=name) for key in REPORTED}
    shown = parse(study_html(tables | {"notes": notes}, study.config))
    assert shown.find(".//tbody/tr/th").text == shown.find(".//li").text == name


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_the_terminal_leads_with_short_answers_and_the_original_result(name, request):
    project = request.getfixturevalue(name)
    blocks = (project.results / "summary.txt").read_text("utf-8").split("\n\n")
    answers = project.table("answers").query("real_fraction == 1").groupby("dataset")
    original = project.table("comparisons").query(
        "comparison == 'mixed-generated' and real_fraction == 1"
    )
    for block, (dataset, own) in zip(blocks, answers, strict=False):
        lines, sentences = block.splitlines(), re.split(r"(?<=\.)\s+", block)
        assert lines[0] == f"{dataset}: {own['recommendation'].iloc[0]}"
        assert len(lines) <= 8
        assert len(set(sentences)) == len(sentences)
        row = original.loc[original[original["dataset"] == dataset]["mean_a"].round(12).idxmax()]
        (line,) = (line.partition("rows:")[2] for line in lines if "Mixed against" in line)
        assert_numbers(
            line, [100 * row.difference, max(row.p_exact, 0.001), max(row.q_exact, 0.001)]
        )


def test_without_answers_the_terminal_gives_the_comparisons_numbers(plain):
    tables = {name: plain.table(name) for name in REPORTED}
    table = tables["comparisons"].query("comparison == 'mixed-generated'")
    tables |= {"answers": tables["answers"][:0], "comparisons": table}
    line = next(x for x in summary(tables, Design(alpha=0.1)).splitlines() if "d_apart" in x)
    (row,) = table.query("dataset == 'd_apart'").itertuples()
    estimates = [row.mean_a, row.mean_b, row.difference, row.ci_low, row.ci_high]
    assert_numbers(line, [*estimates, row.p_exact, row.q_exact])


def test_extreme_numbers_are_printed_honestly():
    assert [numbers.p_value(p) for p in (2e-308, 6.1e-5, math.nan)] == ["<1e-300", "6.1e-05", "n/a"]
    assert [numbers.signed(value) for value in (-1e-18, 2e-5)] == ["0.0000", "+0.0000"]


def test_only_the_main_figures_import_matplotlib():
    modules = (
        f"synthtrial.report.{name}"
        for name in ("text.terminal", "page.notebook", "page.panels", "page.document")
    )
    code = f"import sys, {', '.join(modules)}; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_manual_explains_every_column(plain):
    manual = (ROOT / "docs/tables.md").read_text("utf-8")
    own = plain.results / "datasets/b_uneven"
    files = [*plain.results.glob("*.parquet"), own / "nulls.parquet", *own.glob("*/**/*.parquet")]
    columns = {column for file in files for column in pd.read_parquet(file)}
    assert {column for column in columns if f"`{column}`" not in manual} == set()
