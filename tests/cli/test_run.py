import os
import subprocess
import sys
import sysconfig
import zipfile
from types import SimpleNamespace

import pytest
from projects import ROOT, TABLES, Project, blobs

from synthtrial import __version__
from synthtrial.cli import run
from synthtrial.cli.main import COMMANDS, main
from synthtrial.cli.run import named_sources


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"synthtrial {command}" in capsys.readouterr().out


def test_version(project):
    assert project.synthtrial("--version").stdout.strip() == f"synthtrial {__version__}"


def test_sources_get_distinct_safe_names():
    sources = ["a/My $(data).csv.gz", "b/x.csv", "c/X.xlsx", "sklearn:iris", "openml:61"]
    assert list(named_sources(sources, {})) == ["My _data_", "x", "X-2", "iris", "openml_61"]


def test_init_writes_a_config_that_runs_and_never_overwrites(project):
    blobs().rename(columns={"label": "y"}).to_csv(project.folder / "my data.csv", index=False)
    project.synthtrial("init", "my data.csv", "--label", "y")
    assert "exists" in project.synthtrial("init", ok=False).stdout
    project.synthtrial("run", "study.yaml", TABLES, "--trials", "3", "-d", "elsewhere")
    assert set(Project(project.folder / "elsewhere").table("trials")["trial"]) == {0, 1, 2}


def test_other_flags_reach_snakemake(project):
    assert "dry-run" in project.synthtrial("run", "sklearn:iris", "-n").stdout
    assert not project.results.exists()


def test_the_wheel_runs_a_study_from_a_folder_with_spaces(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    installed = tmp_path / "site packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    project = Project(tmp_path / "my study")
    project.folder.mkdir()
    table = blobs().rename(columns={"label": "the diagnosis"})
    table.to_csv(project.folder / "the clinic.csv", index=False)
    project.environment["PYTHONPATH"] = f"{installed}:{sysconfig.get_path('purelib')}"
    project.synthtrial("run", "the clinic.csv", "--label", "the diagnosis")
    (log,) = project.folder.glob(".snakemake/log/*")
    assert str(installed / "synthtrial/bundled/Snakefile") in log.read_text()
    assert set(project.table("comparisons")["dataset"]) == {"the clinic"}
    assert (project.results / "report.html").exists()


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "synthtrial", "inspect", "builtin:ionosphere"]
    with os.fdopen(writer) as closed:
        assert subprocess.run(command, stdout=closed, stderr=subprocess.PIPE).stderr == b""


@pytest.mark.parametrize("words", [["run", "sklearn:iris"], ["space"]])
def test_windows_is_pointed_to_wsl(words, monkeypatch, capsys):
    monkeypatch.setattr(run, "sys", SimpleNamespace(platform="win32"))
    assert main(words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "WSL" in line
