"""Runs that are cut short end, on the next run, in a clean run's tables."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from projects import TABLES, Project, blobs

RUN = ("run", "study.yaml", TABLES)


def study(folder):
    project = Project(folder).configure(trials=30, per_class=1500, block_trials=3)
    return project.add_table("one", blobs(200, 20, 4, gap=0.4))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    project = study(tmp_path_factory.mktemp("clean"))
    project.snakemake(TABLES)
    return project


@pytest.fixture
def project(tmp_path):
    return study(tmp_path)


def start(project):
    command = [sys.executable, "-m", "synthtrial", *RUN]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return psutil.Popen(command, cwd=project.folder, start_new_session=True, **quiet)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start_and_get_going(project):
    run = start(project)
    wait_for(
        lambda: len(list(project.results.glob("datasets/one/predictions/**/[!.]*.parquet"))) > 2
    )
    return run, run.children(recursive=True)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_recovers(project, clean):
    project.synthtrial(*RUN)
    for name in ("trials", "comparisons"):
        pd.testing.assert_frame_equal(project.table(name), clean.table(name), check_exact=True)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_keeps_its_blocks(project, clean, sent):
    run, workers = start_and_get_going(project)
    run.send_signal(sent)
    output = run.communicate()[0]
    assert run.returncode != 0
    assert "Traceback" not in output
    assert workers
    wait_for(lambda: not any(map(alive, workers)))
    trained = {path: at for path, at in project.versions().items() if "/predictions/" in path}
    assert_recovers(project, clean)
    assert trained.items() & project.versions().items()


def test_a_killed_worker_fails_only_its_own_job(project, clean):
    run, workers = start_and_get_going(project)
    for worker in workers:
        worker.kill()
    output = run.communicate()[0]
    # A worker that dies between two jobs fails none.
    assert run.returncode == 0 or "its process was killed" in output.splitlines()[-1]
    trained = [path for path in project.versions() if "/predictions/" in path]
    assert len(trained) >= 10 - len(workers)
    assert_recovers(project, clean)


def test_a_live_lock_is_left_alone(project):
    run, _ = start_and_get_going(project)
    run.suspend()
    try:
        assert "cannot be locked" in project.synthtrial(*RUN, ok=False).stdout
    finally:
        run.resume()
    output = run.communicate()[0]
    assert run.returncode == 0, output


def test_a_study_too_large_to_plan_is_refused(project):
    output = project.configure(trials=100_000, per_class=[1, 2]).snakemake(TABLES, ok=False).stdout
    assert "raise `block_trials`" in output.splitlines()[-1]


def test_a_study_too_large_for_the_disk_is_refused(project):
    project.add_table("one", blobs(200, 20, 10)).configure(trials=100_000, per_class=1_000_000)
    block = "results/datasets/one/generated/smote/1000000/1.0/0-2.npz"
    output = (
        project.configure(block_trials=10_000, generators=["smote"])
        .snakemake(block, ok=False)
        .stdout
    )
    assert "Lower `trials` or `per_class`" in output.splitlines()[-1]


@pytest.mark.full
def test_fifty_kills_at_random_moments(project, clean):
    """Each kill lands in a run that has work to do, some in a run that is itself a recovery."""
    began = time.monotonic()
    assert_recovers(project, clean)
    duration, rng, kills = time.monotonic() - began, random.Random(0), 0
    while kills < 50:
        for folder in (project.results, project.folder / ".snakemake"):
            shutil.rmtree(folder)
        for _ in range(3):
            run = start(project)
            time.sleep(rng.uniform(0.1, 0.7) * duration)
            if run.poll() is None:
                os.killpg(run.pid, signal.SIGKILL)
                kills += 1
            run.communicate()
        assert_recovers(project, clean)


@pytest.mark.full
@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_is_named_and_the_next_run_finishes(project, clean):
    project.results.mkdir()
    project.run(["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", "results"])
    try:
        run, _ = start_and_get_going(project)
        run.suspend()
        project.run(["dd", "if=/dev/zero", "of=results/filler", "bs=4k"], ok=False)
        run.resume()
        output = run.communicate()[0]
        assert run.returncode != 0
        assert "disk" in output.splitlines()[-1]
        (project.results / "filler").unlink()
        assert_recovers(project, clean)
    finally:
        project.run(["umount", "results"])
