import sys
import time

import numpy as np
import psutil
import pytest
import yaml
from projects import blobs

from synthtrial import UserError, compare
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Trial

REPEATING = """
import csv, random, sys
train, columns, counts, output, seed, label = sys.argv[1:]
random.seed(seed)
kinds = {row["name"]: row["type"] for row in csv.DictReader(open(columns))}
assert list(kinds.values()) == ["numeric"] * 3 + ["categorical", "label"]
rows = list(csv.DictReader(open(train)))
with open(output, "w", newline="") as file:
    writer = csv.DictWriter(file, ["", *reversed(kinds)])
    writer.writeheader()
    for asked in csv.DictReader(open(counts)):
        own = [row for row in rows if row[label] == asked["class"]]
        for row in random.choices(own, k=int(asked["count"])):
            writer.writerow(row | {"x0": format(float(row["x0"]), ".15g")})
"""
PYTHON = [sys.executable, "-S", "-c"]


def generate(command, table=None, **keys):
    table = blobs() if table is None else table
    dataset = dataset_from_memory("data", table, table.columns[-1])
    entry = GeneratorConfig(name="outside", command=command, **keys)
    return Trial(dataset, partition(dataset, 0, 0, 0.2), 0).generate(entry, "3")


def test_a_command_reads_and_writes_tables_and_users_text_stays_text():
    table = blobs().rename(columns={"label": "$(false); {seed}"})
    table.insert(3, "kind", ['a, "b"', "None of these", "x\\y"] * 20)
    words = ["{train}", "{columns}", "{counts}", "{output}", "{seed}", "{label}"]
    made = generate([*PYTHON, REPEATING, *words], table)
    assert np.bincount(made.rows.labels).tolist() == [3, 3]
    assert (made.copies, made.notes) == (6, ())


def writing(text):
    return [*PYTHON, "import sys; open(sys.argv[1], 'w').write(sys.argv[2])", "{output}", text]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["no-such-program"], 'cannot run "no-such-program": No such file'),
        ([*PYTHON, "raise KeyError('age')"], "status 1: KeyError: 'age'$"),
        ([*PYTHON, "input()"], "EOFError"),
        (["sh", "-c", "echo no GPU; exit 3"], "status 3: no GPU$"),
        (["sh", "-c", "kill -SEGV $$"], r"crashed \(Segmentation fault"),
        (["true"], "wrote no table"),
        (writing("hello"), 'no column "label"'),
        (writing('x0,label\n"1,a'), "reading its output as CSV raised ParserError"),
        (writing("x0,x1,x2,label\n"), '0 rows of class "class 0", not 3'),
        (writing("x0,x1,x2,label\n1,,3,class 0\n"), 'an empty cell in column "x1"'),
        (["cp", "{train}", "{output}"], '24 rows of class "class 0", not 3'),
    ],
)
def test_a_failing_command_gives_its_own_message(command, message):
    with pytest.raises(UserError, match=message):
        generate(command)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_timeout_ends_the_command_and_its_children(tmp_path):
    record = tmp_path / "child"
    with pytest.raises(UserError, match=r"outlasted its `timeout` of 0\.5 s"):
        generate(["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', record], timeout=0.5)
    child = int(record.read_text())
    for _ in range(500):
        if is_running(child):
            time.sleep(0.01)
    assert not is_running(child)


def test_a_command_is_a_list_as_yaml_reads_it():
    entry = GeneratorConfig(name="r", command=yaml.safe_load("[Rscript, a.R, {train}, 5]"))
    assert entry.command == ("Rscript", "a.R", "{train}", "5")
    with pytest.raises(UserError, match="must be a list of words"):
        compare(blobs(), "label", generators=[{"name": "r", "command": "Rscript a.R"}])
