"""What a rerun redoes. Each test starts from a copy of one finished study."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from projects import ROOT, TABLES, Project, blobs

import synthtrial
from synthtrial.report.text.phrases import generate_command
from synthtrial.results.table_files import read_provenance


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished")).configure(trials=15, per_class=40)
    project.add_table("one", blobs()).add_table("two", blobs(classes=3, seed=1))
    project.output = project.snakemake(TABLES).stdout
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished.folder, tmp_path / "copy")).configure(**finished.config)


def stages(paths):
    return {path.split("/")[1] for path in paths}


def datasets(paths):
    return {path.split("/")[0] for path in paths}


def assert_same_tables(project, other):
    for name in ("trials", "differences", "comparisons", "recalls", "notes", "answers", "fidelity"):
        pd.testing.assert_frame_equal(project.table(name), other.table(name), check_exact=True)


def test_a_run_shows_progress_and_ends_with_the_answers(finished):
    assert re.search(r"\[#{30}\] (\d+) of \1 jobs", finished.output)
    (log,) = finished.folder.glob(".snakemake/log/*")
    for banner in ("Snakemake version", "Job stats"):
        assert banner in log.read_text()
        assert banner not in finished.output
    assert (finished.results / "summary.txt").read_text() in finished.output


def test_tables_carry_their_provenance(finished):
    for name in ("comparisons", "datasets/one/tests", "datasets/one/trials"):
        stamp = read_provenance(finished.results / f"{name}.parquet")
        assert stamp["format_version"] == 2
        assert len(stamp["data_hashes"]["one"]) == 64
        assert stamp["versions"]["pandas"] == pd.__version__
    assert read_provenance(finished.folder / TABLES)["config"]["holdout"] == 0.2


def test_a_second_run_does_nothing_even_after_a_touch(project):
    (project.folder / "one.parquet").touch()
    assert "Nothing to be done" in project.snakemake(TABLES).stdout


def test_a_new_dataset_leaves_the_others_alone(project):
    assert datasets(project.add_table("three", blobs(seed=2)).redone(TABLES)) == {"three"}
    assert set(project.table("comparisons")["dataset"]) == {"one", "two", "three"}


def test_more_trials_keep_the_finished_blocks(project, finished):
    redone = project.configure(trials=18).redone(TABLES)
    blocks = {Path(path).stem for path in redone if path.count("/") > 1}
    assert min(int(block.partition("-")[0]) for block in blocks) == 15
    first = project.table("trials").query("trial < 15").reset_index(drop=True)
    pd.testing.assert_frame_equal(first, finished.table("trials"))


def test_a_new_alpha_or_metric_trains_nothing(project):
    tested = {f"{name}.parquet" for name in ("tests", "nulls", "bounds", "ranking", "curve")}
    assert stages(project.configure(alpha=0.1).redone(TABLES)) == tested
    redone = project.configure(metric="roc_auc").redone(TABLES)
    assert not any(path.count("/") > 1 for path in redone)
    assert set(project.table("comparisons")["metric"]) == {"roc_auc"}


def test_edited_data_is_redone_whatever_its_time_stamp(project):
    table = blobs()
    table.iloc[0, 0] += 1
    table.to_parquet(project.folder / "one.parquet")
    os.utime(project.folder / "one.parquet", (0, 0))
    assert project.redone(TABLES) == {p for p in project.versions() if p.startswith("one/")}


def test_edited_package_code_redoes_what_it_affects(project, tmp_path):
    package = shutil.copytree(ROOT / "src/synthtrial", tmp_path / "src/synthtrial")
    with (package / "classifiers/training.py").open("a") as file:
        file.write("# edited\n")
    project.environment["PYTHONPATH"] = str(package.parent)
    redone = stages(project.redone(TABLES))
    assert {"predictions", "predictions-real", "tests.parquet"} <= redone
    assert not {"dataset.npz", "splits", "generated"} & redone


def test_an_edited_reader_is_run_again_and_the_same_rows_train_nothing(project, tmp_path):
    package = shutil.copytree(ROOT / "src/synthtrial", tmp_path / "src/synthtrial")
    project.environment["PYTHONPATH"] = str(package.parent)
    with (package / "datasets/reading/formats/parquet.py").open("a") as file:
        file.write("# edited\n")
    redone = stages(project.redone(TABLES))
    assert "dataset.npz" in redone
    assert not {"splits", "generated", "predictions"} & redone


def test_one_dataset_can_be_forced_alone(project):
    redone = project.redone("results/datasets/one/tests.parquet", "-F")
    assert redone == {path for path in project.versions() if path.startswith("one/")}
    assert (project.folder / TABLES).exists()


@pytest.mark.parametrize(
    ("cores", "keys"), [(1, {"block_trials": 4}), (8, {"keep_generated": False})]
)
def test_cores_blocks_and_order_change_no_table(finished, tmp_path, cores, keys):
    project = Project(tmp_path).configure(trials=15, per_class=40, **keys)
    project.add_table("two", blobs(classes=3, seed=1)).add_table("one", blobs())
    project.snakemake(TABLES, cores=cores)
    assert_same_tables(project, finished)
    assert any(project.results.glob("datasets/*/generated/**/*.npz")) == ("block_trials" in keys)


def test_compare_gives_the_workflows_tables(project):
    table = blobs(90, 70, 3, gap=0.2).assign(site=list("abc") * 30)
    table.iloc[5, 0] = None
    sweep = {"trials": 3, "per_class": [30, "balance"], "real_fraction": [0.5, 1]}
    for name, own in {"mixed types": table, "numbers": table.drop(columns="site")}.items():
        project.configure(datasets={}, **sweep).add_table(name, own).snakemake(TABLES)
        study = synthtrial.compare(own.drop(columns="label"), own["label"], name=name, **sweep)
        for kind in vars(study).keys() - {"config"}:
            pd.testing.assert_frame_equal(
                getattr(study, kind), project.table(kind), check_exact=True
            )


def test_results_restored_from_a_copy_are_taken_for_what_they_are(project, finished):
    shutil.rmtree(project.results)
    shutil.copytree(finished.results, project.results, copy_function=shutil.copy)
    for age, path in enumerate(sorted(project.results.rglob("*"))):
        os.utime(path, (age, age))
    assert "Nothing to be done" in project.snakemake(TABLES).stdout
    shutil.rmtree(project.folder / ".snakemake")
    assert "rule train:" in project.configure(seed=1).snakemake(TABLES, "-n").stdout


def test_params_reach_a_job_unchanged_and_a_repeated_dataset_counts_once(project):
    params = {"C": float("inf"), "class_weight": {1: 1000, 2: 1}}
    table = blobs(gap=0.1).replace({"class 0": 1, "class 1": 2})
    project.configure(datasets={}, trials=2, classifiers=[{"name": "logistic", "params": params}])
    project.add_table("a", table).add_table("b", table).synthtrial("run", "study.yaml", TABLES)
    assert project.table("recalls").groupby("class")["recall"].mean().to_dict() == {"1": 1, "2": 0}
    assert set(project.table("across")["datasets"]) == {1}
    assert project.table("notes").query("kind == 'repeat'")["dataset"].tolist() == ["b"]


def test_the_reuse_experiment_retires_no_study(project):
    sizes = {"repeats": 2, "pool": 5, "attempts": [5], "fresh_rows": 50}
    project.configure(seed=1, reuse=sizes).snakemake("results/reuse/attempts.parquet")
    assert (project.folder / TABLES).exists()


def test_a_mistyped_target_gets_one_line(project):
    output = project.snakemake("results/datasets/onee/tests.parquet", ok=False).stdout
    assert output.splitlines()[-1].endswith('no dataset "onee". Did you mean "one"?')
    assert "Traceback" not in output


def test_a_trials_rows_can_be_exported(project):
    target = "datasets/two/rows/gaussian/40/1.0/trial-9"
    assert stages(project.redone(f"results/{target}.parquet")) == {"rows"}
    rows = project.table(target)
    assert list(rows.columns) == ["x0", "x1", "x2", "label"]
    assert rows["label"].value_counts().tolist() == [40, 40, 40]
    means = blobs(classes=3, seed=1).groupby("label").mean()
    pd.testing.assert_frame_equal(rows.groupby("label").mean(), means, atol=0.8)


def test_bad_data_fails_its_dataset_alone_and_loses_nothing(project, finished):
    blobs().assign(label="same").to_parquet(project.folder / "one.parquet")
    project.add_table("endless", blobs().assign(x0=float("inf")))
    project.add_table("unlabelled", blobs().rename(columns={"label": "y"}))
    project.add_table("fine", blobs(seed=3)).add_table("gone", blobs())
    (project.folder / "gone.parquet").unlink()
    output = project.snakemake(TABLES, ok=False).stdout
    assert "Traceback" not in output
    ending = output.splitlines()[-4:]
    for name, cause in {
        "one": "class",
        "endless": "infinite",
        "unlabelled": "label",
        "gone": "no such",
    }.items():
        assert sum(f'"{name}"' in line and cause in line for line in ending) == 1, output
    assert {path.parent.name for path in project.results.glob("datasets/*/tests.parquet")} == {
        *("two", "fine")
    }
    assert not (project.folder / TABLES).exists()
    pd.testing.assert_frame_equal(
        project.table("previous/comparisons"), finished.table("comparisons")
    )


def test_a_config_error_stops_at_once_and_touches_nothing(project):
    before = project.versions()
    output = project.configure(trails=3).snakemake(TABLES, ok=False).stdout
    assert output.splitlines()[-1].endswith('unknown key "trails". Did you mean "trials"?')
    assert "Traceback" not in output
    assert project.versions() == before
    assert (project.folder / TABLES).exists()


def damage_generated_rows(project):
    (path,) = project.results.glob("datasets/one/generated/*/*/1.0/0-*.npz")
    content, status = bytearray(path.read_bytes()), path.stat()
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return path


def test_a_damaged_file_is_never_read(project, finished):
    path = damage_generated_rows(project)
    project.snakemake(TABLES)
    assert path.read_bytes() == (finished.folder / path.relative_to(project.folder)).read_bytes()


@pytest.mark.full
def test_damage_deep_in_a_large_file_is_named_and_then_redone(project):
    project.configure(per_class=3000, generators=["kde"]).snakemake(TABLES)
    expected, path = project.table("trials"), damage_generated_rows(project)
    output = project.snakemake(TABLES, "--forcerun", "train", ok=False).stdout
    assert f"{path.name} is damaged" in output.splitlines()[-1]
    project.snakemake(TABLES, "--forcerun", "train")
    pd.testing.assert_frame_equal(project.table("trials"), expected)


def test_a_classifier_without_probabilities_is_refused_before_any_job(project):
    project.configure(metric="brier", classifiers=["sklearn.svm:LinearSVC"], seed=1)
    assert '"LinearSVC" gives none' in project.snakemake(ok=False).stdout
    assert not list(project.results.glob("logs/train*/one/LinearSVC"))


def test_the_recommendations_command_makes_its_table(project):
    answer = project.table("answers").iloc[0]
    project.synthtrial(*shlex.split(generate_command(answer))[1:])
    assert (
        pd.read_csv(project.folder / "one-gaussian.csv")["label"].value_counts().tolist()
        == [40] * 2
    )
