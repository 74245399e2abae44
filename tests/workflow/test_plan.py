import shutil
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import ROOT

from synthtrial.config.components import GeneratorConfig
from synthtrial.workflow import keys
from synthtrial.workflow.own_code import component_key
from synthtrial.workflow.previous import retire_outdated
from synthtrial.workflow.trial_blocks import trial_blocks


@given(st.integers(1, 20_000), st.integers(1, 8), st.none() | st.integers(1, 500))
def test_blocks_cover_the_trials_and_stay_as_trials_grow(trials, pieces, size):
    blocks = trial_blocks(trials, pieces, size)
    assert list(chain(*blocks)) == list(range(trials))
    assert trial_blocks(trials + 700, pieces, size)[: len(blocks) - 1] == blocks[:-1]


@pytest.mark.parametrize(
    ("edited", "affected"),
    [
        ("classifiers/svm/smo.py", {"train"}),
        ("generators/gaussian.py", {"generate", "train"}),
        ("datasets/reading/formats/delimited.py", {"load", "partition", "generate", "train"}),
        ("datasets/reading/data/ionosphere.csv", {"load", "partition", "generate", "train"}),
        ("inference/sign_flip.py", set()),
        ("report/text/terminal.py", set()),
    ],
)
def test_an_edit_changes_the_keys_of_the_stages_that_run_it(
    tmp_path, monkeypatch, edited, affected
):
    def stage_keys(package):
        monkeypatch.setattr(keys, "PACKAGE", package)
        stages = ("load", "partition", "generate", "train")
        return {stage: keys.code_key(ROOT / f"scripts/{stage}.py") for stage in stages}

    ignore = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(keys.PACKAGE, tmp_path / "synthtrial", ignore=ignore)
    (copy / edited).write_text((copy / edited).read_text() + "\n")
    before, after = stage_keys(keys.PACKAGE), stage_keys(copy)
    assert {stage for stage in before if before[stage] != after[stage]} == affected


@pytest.mark.parametrize(
    ("entry", "edited"),
    [
        ({"command": ["python", "-m", "mine"]}, "mine.py"),
        ({"command": ["tool", "--settings=k.txt"]}, "k.txt"),
        ({"use": "mine.py:G", "params": {"files": ["k.txt"]}}, "k.txt"),
        ({"use": "mine.py:G"}, "elsewhere/my_lab.py"),
    ],
)
def test_an_edit_to_what_a_generator_reads_changes_its_key(tmp_path, monkeypatch, entry, edited):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "elsewhere").mkdir()
    for name, text in {"mine.py": "import my_lab", "k.txt": "", "elsewhere/my_lab.py": ""}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    generator = GeneratorConfig(name="g", **entry)
    before = component_key(generator)
    assert component_key(generator) == before
    (tmp_path / edited).write_text("import my_lab  # edited")
    assert component_key(generator) != before


def test_retiring_results_touches_no_file_of_the_users(tmp_path):
    theirs = ["previous/old.csv", "paper/manuscript.tex", "previous/paper/draft.pdf"]
    for key, ours in enumerate([["report.html", "paper/forest-2.pdf"], ["paper/table.tex"]]):
        for name in theirs + ours:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        assert retire_outdated(tmp_path, str(key))
        left = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("[!.]*.*")}
        assert left == {*theirs, *(f"previous/{name}" for name in ours)}
