"""When the report is made, and from what."""

import shutil
from itertools import pairwise
from zipfile import ZipFile

import pytest
from plans import schedule_of
from projects import ROOT, Project, blobs
from report.reading import find, parse, text

from synthtrial.config.design import StudyConfig
from synthtrial.workflow.figure_pages import FigurePages


def jobs(datasets=1, **keys):
    names = {f"d{n:04}": "sklearn:iris" for n in range(datasets)}
    return FigurePages(StudyConfig(datasets=names, **keys))


def pages(figures, kind):
    return [figure.page for name, figure in figures.pages.items() if name.startswith(kind)]


def page_of(project):
    return parse((project.results / "report.html").read_text("utf-8"))


def files(project):
    paths = [project.results / "report.html", *(project.results / "paper").iterdir()]
    return {path.name: path.read_bytes() for path in paths}


@pytest.mark.parametrize(("datasets", "settings"), [(1, 1), (51, 1), (3, 16), (2, 70), (100, 12)])
def test_the_forests_pages_leave_no_line_out_up_to_the_limit(datasets, settings):
    found = pages(jobs(datasets, per_class=list(range(1, settings + 1))), "forest")
    assert (found[0][0], found[-1][1]) == (0, min(datasets * settings, 1000))
    assert all(first[1] == second[0] for first, second in pairwise(found))
    assert all(0 < stop - start <= 50 for start, stop in found)
    assert settings > 50 or all(start % settings == 0 for start, _ in found)


def test_twelve_datasets_get_figures_by_default():
    assert len(jobs(100).drawn) == 12
    assert pages(jobs(100, per_class=[1, 2]), "curves") == [(0, 12)]


def test_a_datasets_figures_do_not_depend_on_the_other_datasets(tmp_path):
    def key(datasets, **keys):
        config = StudyConfig(datasets={f"d{n}": "sklearn:iris" for n in range(datasets)}, **keys)
        return schedule_of(config, tmp_path).step("panels", {"dataset": "d0"}).key

    assert key(1) == key(3, correction="holm") != key(1, seed=1)


@pytest.mark.full
def test_the_reuse_section_comes_and_goes_without_the_default_target_running_it(project):
    project.configure(trials=3, per_class=5, reuse={"repeats": 2, "pool": 5, "attempts": [5]})
    project.add_table("data", blobs()).snakemake(cores=1)
    assert page_of(project).find(".//section[@id='reuse']") is None
    assert not (project.results / "reuse").exists()

    project.snakemake("reuse", cores=1)
    written = (project.results / "reuse/rates.parquet").stat().st_mtime_ns
    project.configure(reuse={"repeats": 4, "pool": 5, "attempts": [5]})
    assert project.redone(cores=1) == set()
    assert (project.results / "reuse/rates.parquet").stat().st_mtime_ns == written
    assert "Over 2 runs" in text(page_of(project).find(".//section[@id='reuse']"))


@pytest.mark.full
def test_another_folder_and_core_count_give_the_same_bytes(plain, project):
    for table in plain.folder.glob("*.parquet"):
        shutil.copy(table, project.folder)
    project.configure(**plain.config).snakemake(cores=2)
    assert files(project) == files(plain)
    assert "Nothing to be done" in project.snakemake().stdout


@pytest.mark.full
@pytest.mark.parametrize(
    "keys",
    [
        {"per_class": "balance", "keep_generated": False, "margin": 0},
        {"arms": ["mixed", "generated"], "per_class": [4, "real"], "metric": "mcc"},
        {"generators": ["gaussian", "smote"], "per_class": [4, 8], "report": {"max_datasets": 0}},
    ],
)
def test_unusual_studies_of_one_dataset_have_a_report(project, keys):
    table = blobs(rows=40, columns=1, gap=50)
    table.loc[0, "label"] = "alone"
    project.configure(trials=2, **keys).add_table("data", table).snakemake()
    page, comparisons = page_of(project), project.table("comparisons")
    assert len(page.findall(".//section[@id='differences']//tbody/tr")) == len(comparisons)
    assert bool(find(page, "figure", "cloud")) == ("report" not in keys)
    assert "nan" not in text(page.find("body")).split()
    assert "Nothing to be done" in project.snakemake().stdout


@pytest.mark.full
def test_snakemakes_own_report_holds_ours(project):
    project.configure(trials=3, per_class=5).add_table("data", blobs()).snakemake()
    project.snakemake("--report", "all.zip")
    with ZipFile(project.folder / "all.zip") as archive:
        packed = {name.rpartition("/")[2] for name in archive.namelist() if "/data/raw/" in name}
    assert packed >= {"report.html", "forest.svg", "table.tex", "methods.txt"}


@pytest.mark.full
def test_the_default_studys_report_is_small(tmp_path):
    project = Project(tmp_path)
    shutil.copy(ROOT / "config/config.yaml", tmp_path / "study.yaml")
    project.snakemake()
    assert len(find(page_of(project), "figure", "paired")) == 7
    assert (project.results / "report.html").stat().st_size < 3_000_000
