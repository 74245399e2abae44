import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from projects import ROOT, TABLES, blobs

IMPORTING = """
module synthtrial:
    snakefile:
        "{snakefile}"
    config:
        {{
            "trials": 2,
            "alpha": {alpha},
            "arms": ["mixed", "generated"],
            "datasets": {{"a": "a.parquet"}},
        }}
    prefix:
        "{prefix}"


use rule * from synthtrial as study_*


rule host:
    input:
        "{prefix}/results/mine.txt".lstrip("/"),
        rules.study_adjust.output.csv,
    output:
        "host.csv",
    shell:
        "cp {{input[1]}} {{output}}"
"""


@pytest.fixture
def url():
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def importing(project, snakefile, prefix, *flags, alpha=0.05):
    text = IMPORTING.format(snakefile=snakefile, prefix=prefix, alpha=alpha)
    (project.folder / "Snakefile").write_text(text)
    if not (mine := project.folder / prefix / "results/mine.txt").exists():
        mine.parent.mkdir(parents=True)
        mine.touch()
    target = "host.csv"
    return project.run([sys.executable, "-m", "snakemake", target, "--cores", "1", *flags]).stdout


def test_the_workflow_runs_as_a_module_from_a_url(project, url):
    blobs().to_parquet(project.folder / "a.parquet")
    importing(project, f"{url}/Snakefile", "sub", "--force-use-threads")
    assert (project.folder / "sub" / TABLES).exists()
    assert not project.results.exists()


def test_an_importing_workflows_files_follow_the_config_there_and_back(project):
    def run(alpha):
        importing(project, ROOT / "Snakefile", "", "--force-use-threads", alpha=alpha)
        return (project.folder / "host.csv").read_text()

    blobs(gap=1.0).to_parquet(project.folder / "a.parquet")
    first = run(0.05)
    assert run(0.4) != first
    assert run(0.05) == first


@pytest.mark.full
def test_a_module_whose_jobs_are_spawned_shows_no_old_scores(project):
    def run(seed):
        blobs(seed=seed).to_parquet(project.folder / "a.parquet")
        output = importing(project, ROOT / "Snakefile", "", "--rerun-triggers", "mtime")
        return output, (project.folder / "host.csv").read_text()

    first = run(0)[1]
    assert run(1)[1] != first
    output, again = run(0)
    assert again == first
    assert "rule study_train" not in output
    assert "Nothing to be done" in importing(project, ROOT / "Snakefile", "")


@pytest.mark.full
def test_a_run_needs_none_of_snakemakes_internals(project):
    blobs().to_parquet(project.folder / "a.parquet")
    without = "import synthtrial.workflow.session as own\n"
    without += (
        "own.Session.__init__ = (lambda init: lambda self, _, *rest: init(self, None, *rest))("
    )
    (project.folder / "host.smk").write_text(
        f"{without}own.Session.__init__)\ninclude: '{ROOT}/Snakefile'"
    )
    project.configure(trials=2, datasets={"a": "a.parquet"})
    command = project.command(TABLES, "--force-use-threads")
    command[command.index("-s") + 1] = "host.smk"
    assert "Adding generated rows:" in project.run(command).stdout
    assert "Nothing to be done" in project.run(command).stdout


def test_the_default_study_is_found_from_any_folder(project):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "8", "-n"]
    planned = project.run(command).stdout
    for name in ("iris", "wine", "breast_cancer", "digits", "ionosphere"):
        assert f"results/datasets/{name}/tests.parquet" in planned


def test_planning_imports_no_numerical_library(project):
    code = "import sys, synthtrial.workflow.session; print(*sys.modules)"
    imported = set(project.run([sys.executable, "-c", code]).stdout.split())
    assert "synthtrial.workflow.plan" in imported
    assert not imported & {"numpy", "pandas", "pyarrow"}
