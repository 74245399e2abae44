"""What a user's generator reads is noticed, and what it does to its process stays with its job."""

import json
import os

import pytest
from counted import CODE, Counted
from projects import TABLES

# Each generator takes its scale from somewhere else.
SOURCES = """
import sys, tempfile

class Scaled(Jitter):
    def __init__(self, way, folder=None):
        self.way, self.folder = way, folder

    def fit(self, X, y):
        super().fit(X, y)
        note(self.way)
        self.scale = float(getattr(self, self.way)())

    def opened(self):
        return Path("settings/opened.txt").read_text()

    def in_a_folder(self):  # where no hook sees it
        return os.popen(f"cat {self.folder}/*").read()

    def on_the_path(self):
        sys.path.insert(0, "far/away")
        return __import__("my_helper").SCALE

    def installed(self):
        from my_library.inner import deep
        return deep.SCALE

    def listed(self):
        return len(os.listdir("parts"))

    def optional(self):
        try:
            return open("optional.txt").read()
        except FileNotFoundError:
            return 1

    def scratch(self):
        with tempfile.TemporaryDirectory() as folder:
            os.system(f"echo 1 > {folder}/made.txt")
            Path("own.txt").write_text(Path(folder, "made.txt").read_text() + " " * os.getpid())
        return Path("own.txt").read_text() if open("/proc/uptime").read() else 0
"""
SITE = "site-packages"
READ = {
    "opened": ("settings/opened.txt", "{}"),
    "in_a_folder": ("weights/w.txt", "{}"),
    "on_the_path": ("far/away/my_helper.py", "SCALE = {}"),
    "installed": (f"{SITE}/my_library/inner/deep.py", "SCALE = {}"),
    "listed": ("parts/{}.txt", ""),
}
FIXED = {
    f"{SITE}/my_library/__init__.py": "",
    f"{SITE}/my_library/inner/__init__.py": "",
    f"{SITE}/my_library-4.2.dist-info/METADATA": "Name: my-library\nVersion: 4.2\n",
    f"{SITE}/my_library-4.2.dist-info/top_level.txt": "my_library\n",
    "outer.sh": 'sh inner.sh "$1" "$2"',
    "mine.py": CODE + SOURCES,
}


def write(project, files):
    for name, text in files.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(text)


def write_sources(project, scale):
    write(project, {name.format(scale): text.format(scale) for name, text in READ.values()})
    write(project, {"inner.sh": f'echo command >> "$FITS"; cp "$1" "$2" # {scale}'})


def test_a_change_in_anything_that_a_generator_reads_redoes_it(tmp_path):
    ways = [*READ, "optional", "scratch"]
    entries = [{"name": way, "use": "mine.py:Scaled", "params": {"way": way}} for way in ways]
    entries[1]["params"]["folder"] = "weights"
    entries.append({"name": "command", "command": ["sh", "outer.sh", "{train}", "{output}"]})
    project = Counted(tmp_path / "study").prepare(generators=entries, per_class="real")
    project.environment["PYTHONPATH"] = str(project.folder / SITE)
    write(project, FIXED)
    write_sources(project, 1)
    os.utime(project.folder / READ["on_the_path"][0], (1, 1))
    assert project.fits().keys() >= {*ways, "command"}
    provenance = json.loads((project.results / "provenance.json").read_text())
    assert provenance["versions"]["my-library"] == "4.2"
    assert "Nothing to be done" in project.snakemake(TABLES).stdout

    before = project.table("trials").groupby("generator")["n_correct"].sum()
    write_sources(project, 9)
    os.utime(project.folder / READ["on_the_path"][0], (1, 1))  # which would keep its bytecode
    write(project, {"optional.txt": "9"})
    assert project.fits().keys() - {"generator", "classifier"} == {*READ, "optional", "command"}
    after = project.table("trials").groupby("generator")["n_correct"].sum()
    assert after["on_the_path"] != before["on_the_path"]


UNRULY = """
HOARD = []

class Unruly(Jitter):
    def fit(self, X, y):
        import resource
        super().fit(X, y)
        os.chdir("/")
        HOARD.append(np.ones(1 << 22))
        note(f"hoard-{len(HOARD)}")
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

class Wary(Jitter):
    def fit(self, X, y):
        import resource
        assert os.path.exists("study.yaml") and not HOARD
        assert resource.getrlimit(resource.RLIMIT_NOFILE) != (256, 256)
        super().fit(X, y)
"""


def test_a_generator_that_moves_or_leaks_leaves_other_jobs_untouched(tmp_path):
    generators = ["mine.py:Unruly", "mine.py:Wary"]
    project = Counted(tmp_path / "study").prepare(generators=generators, trials=6)
    write(project, {"mine.py": CODE + UNRULY})
    assert project.fits()["hoard-1"] == 3  # each of its blocks starts afresh


@pytest.mark.full
def test_a_command_that_writes_what_it_names_runs_and_is_not_trusted_later(tmp_path):
    words = ["sh", "-c", 'echo command | tee -a "$2" >> "$FITS"; cp "$0" "$1"']
    entry = {"name": "logs", "command": [*words, "{train}", "{output}", "log.txt"]}
    project = Counted(tmp_path / "study").prepare(generators=[entry], per_class="real")
    write(project, {"log.txt": ""})
    project.fits()
    assert "log.txt changed while a command that names it ran" in project.output
    write(project, {"log.txt": ""})
    assert project.fits().keys() == {"command"}
