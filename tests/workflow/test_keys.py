"""What goes into a key: the package's code, its libraries, and a user's generator."""

import ast
import shutil
import sys
from pathlib import Path

import pytest
from projects import ROOT

from synthtrial.base.errors import UserError
from synthtrial.config.catalog.generators import ADAPTERS
from synthtrial.config.components import GeneratorConfig
from synthtrial.config.loading import study_config
from synthtrial.workflow import keys
from synthtrial.workflow.own_code import own_code

TRIALS = {"partition", "generate", "train"}
COSTLY = ["load", *sorted(TRIALS), "fidelity", "reuse_runs"]
# They check, fetch, measure or limit, and compute nothing that is stored.
WITHOUT_EFFECT = {"pooch", "psutil", "pydantic", "requests", "threadpoolctl", "yaml"}


def imports(file, uncalled):
    """Every name that a file imports, in its functions too, but for training if `uncalled`."""
    tree = ast.parse(file.read_text())
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.FunctionDef)
            and uncalled
            and file.name == "trial.py"
            and node.name.startswith("train")
        ):
            node.body = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def reached(files, uncalled):
    """The package's files and the libraries that these files import, directly or not."""
    files, libraries = list(files), set()
    for file in files:
        for top, *inner in (name.split(".") for name in imports(file, uncalled)):
            module = keys.PACKAGE.joinpath(*inner).with_suffix(".py")
            if top != "synthtrial":
                libraries.add(top)
            elif inner and module.is_file() and module not in files:
                files.append(module)
    return files, libraries - sys.stdlib_module_names


@pytest.mark.parametrize("script", COSTLY)
def test_a_costly_stage_imports_nothing_outside_its_key(script):
    code = keys.CODE[script]
    # These are imported by their names in a record or a config, which no import statement shows.
    named = {"load": "datasets/reading", "generate": "generators", "train": "classifiers"}
    chosen = keys.PACKAGE.glob(f"{named[script]}/**/*.py") if script in named else []
    uncalled = script in ("generate", "fidelity")
    files, libraries = reached([ROOT / f"scripts/{script}.py", *chosen], uncalled)
    names = [str(file.relative_to(keys.PACKAGE)) for file in files[1:]]
    assert [name for name in names if not code.holds(name)] == []
    known = {module for module, name in keys.READERS.items() if name in code.libraries}
    known |= ADAPTERS.keys()  # which are watched as users' code is
    assert libraries - known - keys.NUMERICAL.keys() - WITHOUT_EFFECT == set()


@pytest.mark.parametrize(
    ("edited", "affected"),
    [
        ("classifiers/svm/smo.py", {"train", "reuse_runs"}),
        ("generators/gaussian.py", {"generate", "train", "fidelity"}),
        ("datasets/splits.py", set(COSTLY)),
        ("datasets/reading/formats/delimited.py", {"load"}),
        ("datasets/reading/data/ionosphere.csv", {"load"}),
        ("inference/sign_flip.py", {"reuse_runs"}),
        ("config/catalog/figures.py", set()),
        ("report/text/terminal.py", set()),
    ],
)
def test_an_edit_changes_the_keys_of_the_stages_that_run_it(tmp_path, edited, affected):
    ignore = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(keys.PACKAGE, tmp_path / "synthtrial", ignore=ignore)
    (copy / edited).write_text((copy / edited).read_text() + "\n")
    before, after = keys.Edition(), keys.Edition(copy)
    assert {script for script in COSTLY if before.key(script) != after.key(script)} == affected
    assert before.key("adjust") != after.key("adjust")


@pytest.mark.parametrize("library", keys.READERS.values())
def test_a_readers_library_is_in_the_key_of_loading_alone(library, monkeypatch):
    installed = keys.version
    assert installed(library)
    before = {script: keys.Edition().key(script) for script in ("load", "train")}
    monkeypatch.setattr(keys, "version", lambda name: "0" if name == library else installed(name))
    assert [script for script, key in before.items() if keys.Edition().key(script) != key] == [
        "load"
    ]


FILES = {
    "mine.py": "import my_lab",
    "k.txt": "",
    "weights/deep/w.bin": "",
    "tools/run.sh": 'python "$(dirname "$0")/inner.py" >> k.txt',
    "tools/inner.py": "import beside",
    "tools/beside.py": "",
    "elsewhere/my_lab.py": "",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    return tmp_path


def key(written=(), **entry):
    return own_code(GeneratorConfig(name="g", **entry), written, Path("results")).key


@pytest.mark.parametrize(
    ("entry", "edited"),
    [
        ({"command": ["python", "-m", "mine"]}, "mine.py"),
        ({"command": ["python", "mine.py"]}, "elsewhere/my_lab.py"),
        ({"command": ["tool", "--settings=k.txt"]}, "k.txt"),
        ({"command": ["sh", "tools/run.sh"]}, "tools/inner.py"),
        ({"command": ["sh", "tools/run.sh"]}, "tools/beside.py"),
        ({"command": ["tool"], "depends": ["weights"]}, "weights/deep/w.bin"),
        ({"use": "mine.py:G", "params": {"files": ["k.txt"]}}, "k.txt"),
        ({"use": "mine.py:G", "params": {"folder": "weights"}}, "weights/deep/w.bin"),
        ({"use": "mine.py:G", "params": {"folder": "weights"}}, "weights/new.bin"),
        ({"use": "my_lab:G"}, "elsewhere/my_lab.py"),
    ],
)
def test_an_edit_to_what_a_generator_reads_changes_its_key(folder, monkeypatch, entry, edited):
    before = key(**entry)
    monkeypatch.setitem(sys.modules, "my_lab", type(sys)("my_lab"))
    assert key(**entry) == before
    (folder / edited).write_text("import my_lab  # edited")
    assert key(**entry) != before


def test_what_a_generator_writes_and_its_timeout_are_in_no_key(folder):
    logging = {"use": "mine.py:G", "params": {"log": "calls.txt", "work": "."}}
    script = {"command": ["sh", "tools/run.sh"]}
    before = key(**logging), key(**script)
    for name in ("calls.txt", "k.txt"):
        (folder / name).write_text("one more line")
    assert (key([str(folder / "calls.txt")], **logging, timeout=5), key(**script)) == before


def test_depends_starts_beside_the_config_and_must_exist(folder):
    def found(name):
        given = {
            "datasets": {"a": "sklearn:iris"},
            "generators": [{"name": "kde", "depends": [name]}],
        }
        return study_config(given, [folder / "weights/study.yaml"]).generators[0].depends

    assert found("deep/") == ("weights/deep",)
    with pytest.raises(UserError, match="`depends` names shallow"):
        found("shallow")
