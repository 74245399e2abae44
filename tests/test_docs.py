"""Run the docs' commands and Python examples, each page in a folder of its own."""

import re
import sys
from pathlib import Path

import pytest
from projects import ROOT

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (file|not run): ([^\n]*?) -->\n)?```(\w*)\n(.*?)^```", re.S | re.M)
NUMBER = re.compile(r"[+-]?\d[\d,]*(?:\.\d+)?(?:e-\d+)?")
QUICK = ("README.md", "docs/tutorial.md")


def steps(page):
    found = BLOCK.findall(page.read_text())
    return [s for s in found if s[0] == "file" or (not s[0] and s[2] in ("sh", "python", "text"))]


def case(page):
    name = str(page.relative_to(ROOT))
    slow = name not in QUICK and any(language == "sh" for _, _, language, _ in steps(page))
    return pytest.param(page, id=name, marks=[pytest.mark.full] * slow)


def is_printed(shown, printed):
    """Another processor can move a row on a decision boundary, and so a last digit or a p-value."""

    def parts(line):
        numbers = [float(word.replace(",", "")) for word in NUMBER.findall(line)]
        return NUMBER.sub("", line).split(), numbers

    lines = map(parts, printed.splitlines())
    wanted = [parts(line) for line in shown.splitlines() if line != "..."]
    return all(
        any(
            words == own and numbers == pytest.approx(found, rel=0.1, abs=0.11)
            for own, found in lines
        )
        for words, numbers in wanted
    )


def test_other_words_or_numbers_are_not_what_was_printed():
    assert is_printed("gains 1.4 of 800\n...\nend", "gains 1.5 of 800\nmore\nend")
    for shown in ("gains 2.4 of 800", "loses 1.4 of 800", "end\ngains 1.4 of 800"):
        assert not is_printed(shown, "gains 1.4 of 800\nend")


@pytest.mark.parametrize("page", [case(page) for page in PAGES if steps(page)])
def test_a_pages_examples_run(page, project, monkeypatch, capsys):
    for name in ("Snakefile", "rules", "scripts", "config", "profiles", "benchmarks"):
        (project.folder / name).symlink_to(ROOT / name)
    project.environment["PATH"] = f"{Path(sys.executable).parent}:{project.environment['PATH']}"
    monkeypatch.chdir(project.folder)
    monkeypatch.syspath_prepend(project.folder)
    names, printed = {"__name__": "example"}, ""
    for kind, file, language, code in steps(page):
        if kind:
            (project.folder / file).write_text(code)
        elif language == "sh":
            printed = project.run(["bash", "-euo", "pipefail", "-c", code]).stdout
        elif language == "text":
            assert is_printed(code, printed), printed
        else:
            exec(code, names)
            printed = capsys.readouterr().out


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if heading else [""]
        assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@pytest.mark.full
def test_make_runs_the_default_study_in_a_fresh_clone(project):
    project.run(["git", "clone", "--quiet", ROOT, "."])
    assert "Adding generated rows:" in project.run(["make"]).stdout
    assert (project.results / "report.html").exists()
