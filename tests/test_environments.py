"""Whole studies in environments of their own, which pip builds from the package's wheel."""

import sys
import tomllib

import numpy as np
import pandas as pd
import pytest
from projects import ROOT, Project, blobs
from scipy.io import savemat

pytestmark = pytest.mark.full


def installed(folder, *commands):
    """The Python of a new environment, after each of these `pip install` commands."""
    project, python = Project(folder), folder / "env/bin/python"
    project.run([sys.executable, "-m", "venv", "env"])
    for words in commands:
        project.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *words])
    return python


def mixed():
    table, rng = blobs(rows=150, classes=3, gap=2.0), np.random.default_rng(1)
    kinds = pd.Series(rng.choice(["p", "q, r", "=s"], 150)).mask(rng.random(150) < 0.1)
    return table.assign(city=kinds, x1=table["x1"].mask(rng.random(150) < 0.1))


def study(folder, python, **keys):
    folder.mkdir()
    project = Project(folder).configure(**keys).add_table("mixed", mixed())
    project.run([python, "-m", "synthtrial", "run", "study.yaml", "--cores", "2"])
    assert (project.results / "report.html").exists()
    return project


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="these releases need the lowest Python")
def test_the_lowest_declared_versions_give_the_same_study(tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    python = installed(
        tmp_path, [ROOT, *(need.partition(",")[0].replace(">=", "==") for need in declared)]
    )
    table = blobs(seed=1)
    savemat(
        tmp_path / "a.mat", {"X": table.iloc[:, :3].to_numpy(), "y": table["label"] == "class 1"}
    )
    table.to_csv(tmp_path / "b.csv", index=False)
    keys = {
        "trials": 3,
        "per_class": 60,
        "generators": ["gaussian", "cart", "arf", "imblearn.over_sampling:SMOTE"],
        "classifiers": ["svm", "logistic"],
        "datasets": {
            "a": {"source": str(tmp_path / "a.mat")},
            "b": {"source": str(tmp_path / "b.csv"), "label": "label"},
        },
    }
    lowest = study(tmp_path / "lowest", python, **keys)
    locked = study(tmp_path / "locked", sys.executable, **keys)
    old, new = (own.table("trials").set_index(["generator", "arm"]) for own in (lowest, locked))
    assert old.index.tolist() == new.index.tolist()
    # scikit-learn's trees may break ties otherwise from one release to the next.
    np.testing.assert_array_equal(
        old.loc["gaussian", "n_correct"], new.loc["gaussian", "n_correct"]
    )
    assert old["accuracy"].mean() == pytest.approx(new["accuracy"].mean(), abs=0.02)
    headers = [
        (own.results / "comparisons.csv").read_text().partition("\n")[0] for own in (lowest, locked)
    ]
    assert headers[0] == headers[1]


@pytest.fixture(scope="module")
def with_sdv(tmp_path_factory):
    """The newest SDV and LightGBM. PyTorch is pinned, since its releases are large."""
    commands = [ROOT, "torch==2.13.0"], ["sdv>=2", "lightgbm"]
    return installed(tmp_path_factory.mktemp("sdv"), *commands)


def test_a_study_of_sdv_and_lightgbm_runs_from_a_config_and_repeats(with_sdv, tmp_path):
    keys = {
        "trials": 2,
        "per_class": 40,
        "generators": [
            "sdv:GaussianCopulaSynthesizer",
            {"name": "tvae", "use": "sdv:TVAESynthesizer", "params": {"epochs": 100}},
            *("cart", "arf", "smote"),
        ],
        "classifiers": [
            {"name": "lightgbm", "use": "lightgbm:LGBMClassifier", "params": {"verbose": -1}},
            "logistic",
        ],
    }
    first = study(tmp_path / "first", with_sdv, **keys)
    second = study(tmp_path / "second", with_sdv, **keys, block_trials=1)
    for name in ("trials", "comparisons", "generation"):
        pd.testing.assert_frame_equal(first.table(name), second.table(name), check_exact=True)
    generated = first.table("trials").query("arm == 'generated'")
    accuracy = generated.groupby(["generator", "classifier"])["accuracy"].mean()
    assert len(accuracy) == 5 * 2
    assert accuracy.min() > 1 / 3
    assert not first.table("notes")["text"].str.contains("ignores its seed").any()


def test_the_sdv_adapter_passes_the_authors_check(with_sdv, project):
    script = """
from synthtrial.testing import check_generator

check_generator("sdv:GaussianCopulaSynthesizer")
for name in ("CTGAN", "CopulaGAN"):
    entry = {"name": name, "use": f"sdv:{name}Synthesizer", "params": {"epochs": 2}}
    check_generator(entry, ["categorical", "empty_cells"])
print("passed")
"""
    assert project.run([with_sdv, "-c", script]).stdout.endswith("passed\n")
