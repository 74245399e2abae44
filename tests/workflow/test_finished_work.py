"""No outdated result is shown, and no finished work is lost. Tests copy one finished study."""

import csv
import shutil
from base64 import urlsafe_b64encode

import pandas as pd
import pytest
from counted import CODE, Counted
from projects import ROOT, TABLES, blobs

from synthtrial.tables import read_provenance

full = pytest.mark.full


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Counted(tmp_path_factory.mktemp("finished") / "study").prepare(trials=4)
    assert project.fits()["classifier"] == 12
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Counted(shutil.copytree(finished.folder, tmp_path / "copy")).configure(**finished.config)


def same_trials(project, other):
    return project.table("trials").equals(other.table("trials"))


@pytest.mark.parametrize(
    "flags",
    [
        ["--rerun-triggers", "mtime"],
        pytest.param(["--rerun-triggers", "input", "params", "code"], marks=full),
        pytest.param(["--touch"], marks=full),
    ],
    ids=str,
)
def test_no_flag_makes_old_scores_count(project, finished, flags):
    project.add_table("one", blobs(seed=1)).configure(metric="mcc").fits(*flags)
    if "--touch" in flags:
        assert not (project.folder / TABLES).exists()
        project.fits()
    assert set(project.table("comparisons")["metric"]) == {"mcc"}
    assert (
        project.table("trials")["n_correct"].tolist()
        != finished.table("trials")["n_correct"].tolist()
    )


def test_a_dry_run_lists_what_is_outdated_and_touches_nothing(project):
    assert "Nothing to be done" in project.snakemake(TABLES, "-n").stdout
    before = project.versions()
    (project.folder / "scale.txt").write_text("3")
    listed = project.snakemake(TABLES, "-n").stdout
    assert "rule generate:" in listed
    assert "rule train_real:" not in listed
    assert project.versions() == before


def test_an_edit_during_a_run_fails_its_job_and_stores_nothing(project, finished):
    undone = """
    def fit(self, X, y, fit=fit):
        code = Path(__file__).read_text()
        if "EDIT" in os.environ:
            Path(__file__).write_text(code + "# edited")
            Path(__file__).write_text(code)
        fit(self, X, y)

    def sample("""
    (project.folder / "mine.py").write_text(CODE.replace("\n    def sample(", undone))
    project.environment["EDIT"] = "1"
    project.fits(ok=False)
    assert project.output.splitlines()[-1].endswith("mine.py changed during the run. Run again.")
    assert not list(project.results.glob("datasets/one/generated/**/*.*"))
    del project.environment["EDIT"]
    assert project.fits()["generator"] >= 4
    assert same_trials(project, finished)


@full
@pytest.mark.parametrize("edited", ["one.parquet", "src/synthtrial/inference/sign_flip.py"])
def test_data_or_package_code_edited_during_a_run_is_not_stored(project, edited):
    shutil.copytree(ROOT / "src", project.folder / "src")
    project.environment["PYTHONPATH"] = str(project.folder / "src")
    profile = project.folder / "host.smk"
    edit = f"open({edited!r}, 'ab').write(b'\\n')"
    profile.write_text(f"include: '{ROOT}/Snakefile'\nonstart:\n    {edit}\n")
    command = project.configure(seed=1).command(TABLES, "--force-use-threads", "-F")
    command[command.index("-s") + 1] = profile
    assert f"{edited} changed during the run" in project.run(command, ok=False).stdout
    assert not (project.folder / TABLES).exists()


@pytest.mark.parametrize("mishap", ["label", pytest.param("source", marks=full)])
def test_a_failed_run_loses_no_trial(project, finished, mishap):
    project.configure(datasets={"one": {"source": "one.parquet", mishap: "mistyped"}}).fits(
        ok=False
    )
    assert not (project.folder / TABLES).exists()
    shutil.rmtree(project.folder / ".snakemake")
    assert not project.configure(**finished.config).fits()
    assert same_trials(project, finished)


@full
@pytest.mark.parametrize("directory", ["out", "../out"])
def test_a_folder_that_used_d_can_be_renamed(tmp_path, directory):
    project = Counted(tmp_path / "before").prepare()
    project.synthtrial("run", "study.yaml", TABLES, "-d", directory)
    renamed = Counted(project.folder.rename(tmp_path / "after"))
    renamed.synthtrial("run", "study.yaml", TABLES, "-d", directory)
    assert not renamed.count_file.exists()
    (renamed.folder / "scale.txt").write_text("3")
    renamed.synthtrial("run", "study.yaml", TABLES, "-d", directory)
    assert "generator" in renamed.count_file.read_text()


def test_only_the_current_study_is_in_place_and_an_earlier_one_comes_back(project, finished):
    def files():
        return {path for path in project.versions() if path.count("/") > 1}

    def history():
        with (project.results / "history.csv").open() as file:
            return [row["seed"] for row in csv.DictReader(file)]

    before, export = files(), "one/rows/Jitter/10/1.0/trial-0.parquet"
    assert "studied" not in finished.output
    assert not project.fits(f"results/datasets/{export}")
    assert "Nothing to be done" in project.snakemake(TABLES).stdout
    assert files() == {*before, export}

    project.configure(seed=1, trials=2).fits()
    assert files() == {path for path in before if "/2-3." not in path}
    assert not list(project.results.glob("logs/**/2-3.log"))
    assert not same_trials(project, finished)
    pd.testing.assert_frame_equal(project.table("previous/trials"), finished.table("trials"))
    assert "These rows were studied 1 time before" in project.output

    assert not project.configure(seed=0, trials=4).fits()
    assert files() == before
    assert same_trials(project, finished)
    assert (project.results / "summary.txt").read_text() in project.output
    assert "These rows were studied 1 time before" in project.output
    assert history() == ["0", "1", "0"]

    assert 'dataset "one"' in project.synthtrial("space").stdout
    project.synthtrial("space", "--free")
    assert 'dataset "one"' not in project.synthtrial("space").stdout
    assert "Nothing to be done" in project.snakemake(TABLES).stdout
    assert "rule train:" in project.configure(seed=1, trials=2).snakemake(TABLES, "-n").stdout


@full
@pytest.mark.parametrize("triggers", [["mtime"], ["mtime", "input", "code"]], ids=str)
def test_a_finished_job_that_snakemake_runs_again_computes_and_hides_nothing(project, triggers):
    (trained,) = project.results.glob("datasets/one/predictions/**/0-1.parquet")
    name = urlsafe_b64encode(bytes(trained.relative_to(project.folder))).decode()
    (project.folder / ".snakemake/incomplete" / name).write_text('{"external_jobid": null}')
    (project.results / "datasets/one/dataset.npz").touch()
    assert not project.configure(alpha=0.1).fits("--rerun-triggers", *triggers)
    assert read_provenance(project.folder / TABLES)["config"]["alpha"] == 0.1


@full
def test_forcing_computes_again_and_what_follows_only_if_it_differs(project):
    assert project.fits("-F")["classifier"] == 12
    assert project.fits("--forcerun", "generate").keys() == {"generator"}


@full
def test_rows_that_are_not_kept_are_drawn_again_only_for_new_work(tmp_path):
    project = Counted(tmp_path / "study").prepare(keep_generated=False)
    project.fits()
    assert len(list(project.results.rglob("*.npz"))) == 2  # the dataset, and its link
    project.configure(seed=1).fits()
    assert not project.configure(seed=0).fits()
    more = [*project.config["classifiers"], "knn"]
    assert project.configure(classifiers=more).fits().keys() == {"generator"}


@full
def test_the_users_files_outlive_any_number_of_runs(tmp_path):
    project = Counted(tmp_path / "study").prepare(report={"max_datasets": 0})
    names = ["summary.txt", "report.html", "paper/table.tex", "previous/summary.txt", "paper/a.tex"]
    for name in names:
        (project.results / name).parent.mkdir(parents=True, exist_ok=True)
        (project.results / name).write_text(f"my {name}")
    assert "It is now results/set-aside/summary.txt" in project.snakemake().stdout
    with (project.results / "paper/methods.txt").open("a") as file:
        file.write("My own sentence.")
    for alpha in (0.1, 0.2):
        project.configure(alpha=alpha).snakemake()
    for name in names:
        now = name if name in names[3:] else f"set-aside/{name}"
        assert (project.results / now).read_text() == f"my {name}"
    assert "My own sentence." in (project.results / "set-aside/paper/methods.txt").read_text()
    assert "My own sentence." not in (project.results / "paper/methods.txt").read_text()


def test_results_that_cannot_be_written_get_one_line(project):
    # Permissions would not stop root, who may be running the tests.
    shutil.rmtree(project.results)
    project.results.write_text("")
    output = project.synthtrial("run", "study.yaml", ok=False).stdout
    assert output.splitlines()[-1].startswith("synthtrial: cannot write in results: ")
    assert "Traceback" not in output
