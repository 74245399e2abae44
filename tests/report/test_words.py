"""What the report, the terminal and a notebook say."""

import math
import re
import subprocess
import sys

import pandas as pd
import pytest
from projects import ROOT
from report.reading import LABELS, ORDER, assert_numbers, find, parse, text

from synthtrial.base.files import read_json
from synthtrial.report.page.document import Contents, report_page
from synthtrial.report.page.notebook import study_html
from synthtrial.report.text import findings, numbers
from synthtrial.report.text.terminal import summary


def answer(comparison, verdict, no_worse):
    row = {"comparison": comparison, "verdict": verdict, "no_worse": no_worse}
    (found,) = findings.on_new_data([row])
    return found.text


@pytest.mark.parametrize(
    ("verdict", "no_worse", "first_words"),
    [
        ("better", True, ["Yes", "Yes", "Yes"]),
        ("equivalent", True, ["No", "Yes", "No"]),
        ("worse", False, ["No", "No", "No"]),
        ("worse", True, ["No", "Yes", "No"]),
        ("inconclusive", True, ["Inconclusive", "Yes", "Inconclusive"]),
        ("inconclusive", False, ["Inconclusive"] * 3),
    ],
)
def test_each_verdict_answers_each_question(verdict, no_worse, first_words):
    assert [answer(name, verdict, no_worse).split(",")[0] for name in ORDER] == first_words


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_the_page_never_says_no_difference(name, request):
    page = parse((request.getfixturevalue(name).results / "report.html").read_text("utf-8"))
    assert not re.search("no (significant )?difference|accept", text(page.find("body")), re.I)


def test_odd_labels_stay_text_on_the_page(plain):
    page = parse((plain.results / "report.html").read_text("utf-8"))
    block = find(page, "details", "dataset")[0]
    assert block.find("summary/h3").text == "a_odd 岩石"
    assert [cell.text for cell in block.findall(".//tbody/tr/th")] == sorted(LABELS)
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
        assert link[1:] in ids if link.startswith("#") else (results / link).is_file()


def page_with(project, source="data.csv", most_lines=1000, **columns):
    rows = project.table("comparisons").assign(**columns).to_dict("records")
    facts = read_json(project.results / "datasets/d_apart/description.json")
    facts["config"]["keys"]["source"] = source
    contents = Contents(
        read_json(project.results / "provenance.json"),
        dict.fromkeys(project.config["datasets"], facts),
        rows,
        project.table("across").to_dict("records"),
        **{"notes": [], "panels": {}, "setting": {}, "figures": {}, "methods": "", "latex": ""},
        **{"most_lines": most_lines, "incomplete": [], "reuse": None},
    )
    return parse(report_page(contents))


def test_a_study_too_large_for_the_page_says_so(plain):
    page = page_with(plain, most_lines=4)
    section = page.find(".//section[@id='differences']")
    assert_numbers(text(find(section, "p", "notice")[0]), [4, 6])
    assert len(section.findall(".//tbody/tr")) == 4 * 3
    assert len(find(page, "tr", "these")) == 6 + 1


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
    shown = parse(study_html(study.comparisons.assign(dataset=name), notes, 0.05, 0.01))
    assert shown.find(".//tbody/tr/th").text == shown.find(".//li").text == name


def test_the_terminal_gives_the_tables_numbers(plain):
    table = plain.table("comparisons")
    lines = summary(table, plain.table("notes")[:0], 0.1, 0.06).splitlines()
    rows = table[table["dataset"] == "d_apart"].set_index("comparison").loc[ORDER]
    for line, row in zip((x for x in lines if "d_apart" in x), rows.itertuples(), strict=True):
        expected = [row.mean_a, row.mean_b, row.difference, row.ci_low, row.ci_high, row.q_exact]
        assert_numbers(line, expected)
        assert row.verdict in line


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
    manual = (ROOT / "docs/results.md").read_text("utf-8")
    own = plain.results / "datasets/b_uneven"
    files = [*plain.results.glob("*.parquet"), own / "nulls.parquet", *own.glob("*/**/*.parquet")]
    columns = {column for file in files for column in pd.read_parquet(file)}
    assert {column for column in columns if f"`{column}`" not in manual} == set()
