import shutil
import sys

from projects import ROOT

PROBE = """
from synthtrial.classifiers.svm.compiled import compiled, rank

@compiled
def ranked(value):
    return rank(value)
"""


def test_an_edit_to_a_routine_in_another_file_is_compiled(project):
    ignore = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(ROOT / "src/synthtrial", project.folder / "synthtrial", ignore=ignore)
    (project.folder / "probe.py").write_text(PROBE)
    command = [sys.executable, "-c", "import probe; print(probe.ranked(0.0))"]
    assert project.run(command).stdout == "0\n"
    assert list(project.folder.glob("__pycache__/*.nbi"))
    source = package / "classifiers/svm/compiled.py"
    source.write_text(source.read_text().replace("np.int32(bits ^", "np.int32((7 + bits) ^"))
    assert project.run(command).stdout == "7\n"
