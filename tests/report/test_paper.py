"""The methods paragraph and the LaTeX table."""

import json
import re
import subprocess

import pytest
from report.reading import LABELS, ORDER, assert_numbers

from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.design import StudyConfig
from synthtrial.report.text.latex import latex_table
from synthtrial.report.text.methods import methods_paragraph
from synthtrial.report.text.references import cited_in
from synthtrial.results.table_files import write_csv

CITATION = r"([A-Z][\w ]+?(?: et al\.)?),? \(?((?:19|20)\d\d)\)"
FACTS = {"rows": 50, "features": 2, "classes": "ab", "split_by": "rows", "holdout_rows": None}
FACTS |= {"missing_cells": 0, "categorical": []}


def paper(project, name):
    return (project.results / "paper" / name).read_text("utf-8")


def own_numbers(project):
    """The paragraph without citations and the version."""
    paragraph = paper(project, "methods.txt").partition("\n")[0]
    assert "%" not in paragraph
    return re.sub(rf"{CITATION}|synthtrial [\d.]+,", "", paragraph).replace(" percent", "%")


def plain_numbers(cells):
    return re.sub(r"\{\\cdot\}10\^\{(-\d+)\}", r"e\1", " ".join(cells))


def paragraph_for(study, facts=FACTS, **keys):
    config = StudyConfig(datasets={"data": "data.csv"}, **keys).model_dump(mode="json")
    resolved = {"data": study.config.model_dump(mode="json")}
    provenance = {"config": config, "resolved": resolved, "versions": {"synthtrial": "1"}}
    rows = study.comparisons.to_dict("records")
    return methods_paragraph(provenance, {"data": facts}, rows)


def test_the_paragraphs_numbers_for_one_setting(plain):
    shapes = []
    for name in sorted(plain.config["datasets"]):
        table = plain.table(f"../{name}").dropna(axis=1, how="all")
        shapes += [len(table), table.shape[1] - 1, table["label"].nunique()]
    trials = plain.table("trials")
    held = trials[trials["dataset"] == "d_apart"].iloc[0]
    share = held["n_holdout"] / (held["n_holdout"] + held["n_train"])
    design = [trials["trial"].nunique(), share, int(held["per_class"])]
    assert_numbers(own_numbers(plain), [6, *shapes, *design, 1, 0.9, 0.06, 6, 0.1, 7])
    assert "Empty cells were filled" in own_numbers(plain)


def test_the_paragraphs_numbers_for_a_sweep(sweep):
    sizes = sorted(set(sweep.table("comparisons")["comparison"].value_counts()))
    design = [9, 0.2, 0.5, 1, 3, 1200]
    expected = [2, 80, 5, 2, 90, 3, 3, *design, 1, 0.95, 0.01, *sizes, 0.05, 0]
    assert_numbers(own_numbers(sweep), expected)
    assert "balanced accuracy" in own_numbers(sweep)
    assert "Benjamini" not in paper(sweep, "methods.txt")


@pytest.mark.parametrize("correction", ["fdr_bh", "fdr_by", "holm", "bonferroni"])
def test_every_citation_has_its_reference(plain, correction):
    provenance = json.loads((plain.results / "provenance.json").read_text("utf-8"))
    smote = GeneratorConfig(name="smote").model_dump()
    provenance["config"] |= {"correction": correction, "generators": [smote]}
    rows = plain.table("comparisons").to_dict("records")
    paragraph = methods_paragraph(provenance, {"data": FACTS}, rows)
    cited = re.findall(CITATION, paragraph)
    assert len(cited) >= 5
    for authors, year in cited:
        works = (work for work in cited_in(paragraph) if f"({year})" in work)
        assert any(work.partition(",")[0] in authors for work in works), (authors, year)


def test_every_built_in_is_described(study):
    names = {
        "generators": tuple(GeneratorConfig.BUILT_IN),
        "classifiers": tuple(ClassifierConfig.BUILT_IN),
    }
    paragraph = paragraph_for(study, **names)
    for name in (*GeneratorConfig.BUILT_IN, *ClassifierConfig.BUILT_IN):
        assert f'("{name}"' in paragraph
        assert f' {name} ("' not in paragraph or name in ("mixture", "copula")


def test_the_paragraph_follows_the_config(study):
    own = {"name": "mine", "use": "/home/me/made.py:Maker", "params": {"depth": 3}}
    svm = {"name": "svm", "params": {"C": 10}}
    paragraph = paragraph_for(
        study, FACTS | {"split_by": "groups"}, generators=[own], classifiers=[svm]
    )
    assert 'was made.py:Maker ("mine", depth = 3).' in paragraph
    assert "(C = 10)" in paragraph
    assert "In data, whole groups" in paragraph
    # One dataset and one setting leave nothing to adjust or to compare across.
    assert not re.search("Benjamini|Wilcoxon|Empty cells", paragraph)


def test_the_paragraph_says_what_one_holdout_covers(study):
    paragraph = paragraph_for(study, FACTS | {"split_by": "time", "holdout_rows": 10})
    assert "every trial held out the latest rows" in paragraph
    assert "the exact test covers generation alone" in paragraph
    assert "at random" not in paragraph


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_the_latex_tables_numbers(name, request):
    project = request.getfixturevalue(name)
    table, latex = project.table("comparisons"), paper(project, "table.tex")
    lines = [line.split(" & ") for line in latex.splitlines() if re.search(r" & \$[-\d]", line)]
    answers = project.table("answers").sort_values(["question", "real_fraction"], kind="stable")
    for (_, _, *cells), row in zip(lines, answers.itertuples(), strict=False):
        assert_numbers(plain_numbers(cells), [row.gain, row.low, row.high, row.q_value])
        assert cells[-1].startswith(row.answer)
    lines = lines[len(answers) :]
    settings = list(table.groupby(["per_class", "real_fraction"], sort=False))
    rows = [
        row
        for comparison in ORDER
        for _, own in settings
        for row in own[own["comparison"] == comparison].itertuples()
    ]
    for (label, *cells), row in zip(lines, rows, strict=True):
        assert row.dataset in label.replace("\\_", "_")
        estimates = [row.mean_a, row.mean_b, row.difference, row.ci_low, row.ci_high]
        assert cells[6].startswith(row.verdict)
        assert (r"\dagger" in cells[6]) == (
            row.no_worse and row.verdict in ("worse", "inconclusive")
        )
        tests = [row.q_population, row.q_equivalent, row.p_exact, row.q_exact]
        assert_numbers(plain_numbers(cells), [*estimates, *tests])
    alpha = project.config.get("alpha", 0.05)
    assert f"{100 - 100 * alpha:.0f}\\% interval" in latex


def test_odd_names_stay_text_in_csv(study, tmp_path):
    write_csv(tmp_path / "out.csv", study.comparisons.iloc[[0] * 4].assign(dataset=LABELS))
    lines = (tmp_path / "out.csv").read_text("utf-8").splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == ["<b>x</b>", "50% & $more_", "'=1+1", "岩石"]


def test_odd_names_are_escaped_in_latex(study):
    rows = study.comparisons.iloc[[0] * 4].assign(dataset=LABELS).to_dict("records")
    latex = latex_table([], rows, 0.05, 0.01, "fdr_bh")
    bold = r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}"
    for name in (bold, r"50\% \& \$more\_", "=1+1", "岩石"):
        assert f"\n{name} & " in latex


def compiled(latex, engine, preamble, folder, columns="onecolumn"):
    packages = re.search(r"\\usepackage\{.*?\}", latex)[0]
    (folder / "table.tex").write_text(latex, "utf-8")
    (folder / "paper.tex").write_text(
        rf"\documentclass[{columns}]{{article}}\usepackage[margin=1in]{{geometry}}"
        rf"{packages}{preamble}"
        r"\begin{document}\input{table}\end{document}"
    )
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    log = (folder / "paper.log").read_text(errors="replace")
    assert not re.findall("Overfull.*|Missing character.*|Float too large.*", log)
    return subprocess.check_output(["pdftotext", "-layout", folder / "paper.pdf", "-"], text=True)


@pytest.mark.full
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
@pytest.mark.parametrize("copies", [1, 120])
def test_the_table_compiles_on_one_page_and_over_many(plain, copies, columns, tmp_path):
    table = plain.table("comparisons").replace({"dataset": {"a_odd 岩石": "[a]--b"}})
    rows = table.assign(exact=False, p_exact=[1e-310, 3e-9] * 12).to_dict("records") * copies
    latex = latex_table([], rows, 0.1, 0.06, "fdr_bh")
    assert compiled(latex, "pdflatex", "", tmp_path, columns).count("[a]--b") == 4 * copies


@pytest.mark.full
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_a_sweeps_paragraph_and_tables_compile_whole(sweep, columns, tmp_path):
    latex = f"\\sloppy {paper(sweep, 'methods.tex')}{paper(sweep, 'table.tex')}"
    printed = " ".join(compiled(latex, "pdflatex", "", tmp_path, columns).split())
    for words in ("1,200 per class, 50% real", "Leading setting", "20 percent", "seed 0."):
        assert words in printed


@pytest.mark.full
def test_odd_names_come_out_of_xelatex_as_they_went_in(study, tmp_path):
    names = [*LABELS, r"\input{x}#~^|", '*"a"']
    rows = study.comparisons.iloc[[0] * len(names)].assign(dataset=names).to_dict("records")
    font = r"\usepackage{fontspec}\setmainfont{Noto Sans CJK SC}"
    printed = compiled(latex_table([], rows, 0.05, 0.01, "holm"), "xelatex", font, tmp_path)
    assert [name for name in names if name not in printed] == []
