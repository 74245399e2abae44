"""Generators with only `fit(table)` and `sample(n)`, and those that take empty cells."""

import sys

import numpy as np
import pytest
from projects import blobs

from synthtrial import UserError
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.generators import making
from synthtrial.generators.whole_table import takes_whole_table
from synthtrial.study.trial import Trial
from synthtrial.testing import check_generator


class Noisy:
    def __init__(self, change=None, random_state=None):
        self.change, self.random_state = change, random_state

    def fit(self, table):
        self.table, self.rng = table, np.random.default_rng(self.random_state)

    def sample(self, n):
        made = self.table.sample(n, replace=True, random_state=self.rng)
        made.iloc[:, 3] += self.rng.normal(0, 1e-3, n)
        return self.change(made) if self.change else made


class Restarting(Noisy):
    def sample(self, n):
        self.fit(self.table)
        return super().sample(n)


class Gappy(Noisy):
    takes_empty_cells = True


def trial_of(gaps=False):
    table = blobs(columns=4).assign(kind=["p", "q", "r"] * 20, label=["a"] * 50 + ["b"] * 10)
    if gaps:
        table.loc[::4, "x0"], table.loc[::5, "kind"] = np.nan, None
    dataset = dataset_from_memory("data", table, "label")
    return Trial(dataset, partition(dataset, 0, 1, 0.2), 0)


def without_most_b(made):
    return made[(made["label"] == "a") | (np.arange(len(made)) % 3 == 0)]


@pytest.mark.parametrize("kind", [Noisy, Gappy])
def test_it_passes_the_authors_check(kind):
    check_generator(kind)


@pytest.mark.parametrize(
    "generator", [Noisy(), Noisy(np.asarray), Noisy(without_most_b), Restarting(without_most_b)]
)
def test_each_class_gets_its_count_of_distinct_rows_of_that_class(generator):
    trial = trial_of()
    rows, training = trial.generate(generator, "200").rows, trial.training
    assert np.bincount(rows.labels).tolist() == [200, 200]
    assert len(set(rows.values[:, 3])) == 400
    label_of = dict(zip(training.values[:, 0], training.labels, strict=True))
    assert [label_of[cell] for cell in rows.values[:, 0]] == rows.labels.tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        # 8 of the 48 training rows are "b", so 200 should take 1,200 draws.
        (lambda made: made.assign(label="a"), '0 of the 200 rows of class "b" in 24,000 draws'),
        (lambda made: made[:0], "0 of the 200 rows"),
        (lambda made: made.drop(columns="label"), 'lacks the label, "label"'),
        (lambda made: None, "must return a table, not NoneType"),
    ],
)
def test_a_lost_class_or_a_bad_table_is_named(change, message):
    with pytest.raises(UserError, match=message):
        trial_of().generate(Noisy(change), "200")


@pytest.mark.parametrize(
    ("fit", "sample", "whole"),
    [
        (lambda table: 0, lambda n, rng=None: 0, True),
        (lambda data, discrete_columns=(): 0, lambda n, condition=None: 0, True),
        (lambda a, b: 0, lambda c, d=None: 0, False),
        (lambda X, y=None: 0, lambda counts, rng=None: 0, False),
        (lambda *given: 0, lambda *given: 0, False),
    ],
)
def test_the_signatures_tell_the_two_kinds_apart(fit, sample, whole):
    assert takes_whole_table(type("Mine", (), {"fit": fit, "sample": sample})) == whole


REPEAT = """
import csv, sys
head, *rows = csv.reader(open(sys.argv[1]))
assert head == ["x0", "x1", "x2", "x3", "kind", "label"]
csv.writer(open(sys.argv[2], "w")).writerows([head, *([c or "NA" for c in row] for row in rows)])
"""


def test_a_command_that_takes_empty_cells_gets_them_and_may_return_them():
    words = [sys.executable, "-c", REPEAT, "{train}", "{output}"]
    trial = trial_of(gaps=True)
    made = trial.generate(GeneratorConfig(name="r", command=words, takes_empty_cells=True), "real")
    np.testing.assert_array_equal(made.rows.values, trial.training.values)


def test_a_class_that_takes_empty_cells_may_return_them_only_where_it_got_some():
    given = []
    made = trial_of(gaps=True).generate(Gappy(lambda t: given.append(list(t)) or t), "100")
    assert given[0] == ["x0", "x1", "x2", "x3", "kind", "label"]
    assert np.isnan(made.rows.values).any(axis=0).tolist() == [True, False, False, False, True]
    with pytest.raises(UserError, match='"nan" in column "x1"'):
        trial_of(gaps=True).generate(Gappy(lambda t: t.assign(x1=np.nan)), "100")


def test_an_absent_library_comes_with_its_install_line(monkeypatch):
    monkeypatch.setattr(making, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r'sdv is not installed\. Run: pip install "sdv'):
        making.make_generator(GeneratorConfig.model_validate("sdv:CTGANSynthesizer"))
