"""Users' generators in Python: what they are given, and what is made of their answers."""

import random
import time

import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, BorderlineSMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler, TomekLinks
from projects import blobs

from synthtrial import UserError, compare
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.generators.copies import coarse_hashes
from synthtrial.generators.drawing import NOT_REPEATABLE, SAME_FOR_EVERY_SEED
from synthtrial.plugins.user_code import time_limit
from synthtrial.study.trial import Trial
from synthtrial.testing import check_generator


class Memorizer:
    def fit(self, X, y):
        self.X, self.y = X, y

    def sample(self, counts, rng):
        rows = np.concatenate(
            [rng.choice(np.flatnonzero(self.y == c), n) for c, n in counts.items()]
        )
        return self.X.iloc[rows], self.y[rows]


class Altered(Memorizer):
    def __init__(self, change):
        self.change = change

    def sample(self, counts, rng):
        return self.change(*super().sample(counts, rng))


class Drawing(Memorizer):
    def __init__(self, source):
        self.source = source

    def sample(self, counts, rng):
        return super().sample(counts, self.source())


class Stateful(Memorizer):
    def __init__(self, random_state=None):
        self.rng = np.random.default_rng(random_state)

    def sample(self, counts, rng):
        return super().sample(counts, self.rng)


def trial_of(table=None, number=0):
    if table is None:
        table = blobs().assign(kind=["p", "q", "r"] * 20, label=[1] * 45 + [2] * 15)
    dataset = dataset_from_memory("data", table, "label")
    return Trial(dataset, partition(dataset, 0, number, 0.2), 0)


def test_a_generator_gets_its_own_copy_of_the_training_rows_and_nothing_else():
    table = blobs().assign(kind=["p", "q"] * 30)
    holdout = trial_of(table).split.holdout
    table.loc[holdout, "kind"], table.loc[holdout, "x0"] = "held", 1e6
    table.loc[np.setdiff1d(table.index, holdout)[0], "x0"] = np.nan
    trial, seen = trial_of(table), []

    class Vandal(Memorizer):
        def fit(self, X, y):
            seen.append((X.copy(), y.copy()))
            super().fit(X.copy(), y.copy())
            X.iloc[:, 0], y[:] = 0.0, "gone"

    before = trial.training.values.copy()
    trial.generate(Vandal, "5")
    X, y = seen[0]
    assert list(X.columns) == ["x0", "x1", "x2", "kind", "x0_is_empty"]
    assert list(X["kind"].cat.categories) == ["p", "q"]
    assert X["x0"].abs().lt(10).all()
    assert y.tolist() == table["label"].drop(holdout).tolist()
    np.testing.assert_array_equal(trial.training.values, before)


@pytest.mark.parametrize(
    "change",
    [
        lambda X, y: (X.iloc[:, ::-1], list(y)),
        lambda X, y: (X.to_numpy(), y.astype(int)),
        lambda X, y: (X.to_numpy().tolist(), pd.Series(y.astype(float))),
        lambda X, y: (pd.DataFrame(X.to_numpy()), pd.DataFrame(y)),
        lambda X, y: (X.astype({"kind": str, "x0": "Float64"}), pd.Categorical(y)),
    ],
)
def test_any_form_of_the_same_output_gives_the_same_rows(change):
    trial = trial_of()
    plain, other = (trial.generate(each, "9").rows for each in (Memorizer, Altered(change)))
    np.testing.assert_array_equal(other.values, plain.values)
    np.testing.assert_array_equal(other.labels, plain.labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: X, r"must return \(rows, labels\), not DataFrame"),
        (lambda X, y: (None, y), "needs 4 columns"),
        (lambda X, y: (X.drop(columns="x1"), y), 'lacks column "x1"'),
        (lambda X, y: (X.assign(more=1), y), 'extra column "more"'),
        (lambda X, y: (X.to_numpy()[:, :3], y), r"shape \(18, 3\)"),
        (lambda X, y: (X, y[1:]), "18 rows, and labels of shape"),
        (lambda X, y: (X[1:], y[1:]), '8 rows of class "1", not 9'),
        (lambda X, y: (X[:0], y[:0]), '0 rows of class "1"'),
        (lambda X, y: (X, ["3", *y[1:]]), '"3" as a class'),
        (lambda X, y: (X.assign(x2=np.nan), y), '"nan" in column "x2"'),
        (lambda X, y: (X.assign(x2=np.inf), y), '"inf" in column "x2"'),
        (lambda X, y: (X.assign(x0="tall"), y), '"tall" in column "x0"'),
        (lambda X, y: (X.assign(kind="z"), y), '"z" in column "kind".* only "p", "q", "r"'),
        (lambda X, y: (X.assign(kind=None), y), 'in column "kind"'),
    ],
)
def test_nonsense_is_refused(change, message):
    with pytest.raises(UserError, match=message):
        trial_of().generate(Altered(change), "9")


def test_an_exception_keeps_its_own_message_and_its_cause():
    with pytest.raises(UserError, match=r"Altered\.sample raised ZeroDivisionError: div") as caught:
        trial_of().generate(Altered(lambda X, y: 1 / 0), "9")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(UserError, match="dict is not a generator"):
        trial_of().generate({}, "9")


@pytest.mark.parametrize(
    ("generator", "notes"),
    [
        (Memorizer, ()),
        (Stateful, ()),
        (Drawing(lambda: np.random), ()),
        (Drawing(lambda: np.random.default_rng(random.getrandbits(32))), ()),
        (Drawing(lambda: np.random.default_rng(7)), (SAME_FOR_EVERY_SEED,)),
        (Stateful(7), (SAME_FOR_EVERY_SEED,)),
        (Drawing(np.random.default_rng), (NOT_REPEATABLE,)),
        (SMOTE(), ()),
        (SMOTE(random_state=7), (SAME_FOR_EVERY_SEED,)),
    ],
)
def test_a_generator_that_ignores_its_seed_is_reported(generator, notes):
    assert trial_of().generate(generator, "20").notes == notes


def test_only_the_first_trial_is_probed_and_the_callers_random_state_is_kept():
    calls = []
    counting = Altered(lambda X, y: calls.append(X) or (X, y))
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    rows = trial_of().generate(counting, "9").rows
    assert len(calls) == 3
    np.testing.assert_array_equal(rows.values[:, 0], calls[0]["x0"])
    trial_of(number=1).generate(counting, "9")
    assert len(calls) == 4
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_on_noise_a_memorizer_with_one_neighbour_scores_at_chance():
    rng = np.random.default_rng(0)
    nearest = {"name": "knn", "params": {"n_neighbors": 1}}
    X, y = rng.normal(size=(1000, 10)), rng.integers(2, size=1000)
    study = compare(X, y, trials=5, generators=[Memorizer], classifiers=[nearest])
    assert study.trials.groupby("arm")["accuracy"].mean().between(0.45, 0.55).all()
    assert study.generation["copy_share"].item() == 1


def test_copies_are_found_through_rounding_but_near_values_are_not_copies():
    rng = np.random.default_rng(0)
    real = rng.normal(size=(200, 3))
    assert np.isin(coarse_hashes(real.astype("f4"), real), coarse_hashes(real, real)).all()
    for other in (real * (1 + 1e-5), real * 1e60, real * 1e-60, 1.7e9 + real):
        assert not np.isin(
            coarse_hashes(other[100:], other), coarse_hashes(other[:100], other)
        ).any()
    assert not np.isin(coarse_hashes(real * (1 + 1e-5), real), coarse_hashes(real, real)).any()


def test_a_time_limit_interrupts_code_that_catches_every_exception():
    with pytest.raises(UserError, match=r"outlasted its `timeout` of 0\.05 s"), time_limit(0.05):
        for _ in range(100):
            try:
                time.sleep(1)
            except Exception:
                continue


@pytest.mark.parametrize(
    ("sampler", "copies"),
    [
        (SMOTE(), 0),
        (SMOTENC("auto"), 0),
        (RandomOverSampler(), 40),
        (make_pipeline(SMOTE(), RandomUnderSampler(sampling_strategy={})), 0),
    ],
)
def test_only_a_samplers_new_rows_count_as_generated(sampler, copies):
    made = trial_of().generate(sampler, "20")
    assert np.bincount(made.rows.labels).tolist() == [20, 20]
    assert (made.copies, made.notes) == (copies, ())
    assert set(made.rows.values[:, 3]) == {0, 1, 2}


@pytest.mark.parametrize("sampler", [ADASYN, SMOTEENN, BorderlineSMOTE])
def test_a_sampler_may_choose_its_counts_and_the_output_says_so(sampler):
    made = trial_of().generate(sampler, "50")
    exact = np.bincount(made.rows.labels, minlength=2).tolist() == [50, 50]
    assert made.copies == 0
    assert any(note.startswith("gave") for note in made.notes) != exact


def test_a_sampler_balances_and_one_that_adds_nothing_is_refused():
    made = trial_of().generate(SMOTE(sampling_strategy=0.5), "balance")
    assert np.bincount(made.rows.labels).tolist() == [0, 24]
    assert "`sampling_strategy` replaced" in made.notes[0]
    with pytest.raises(UserError, match="added no row"):
        trial_of().generate(TomekLinks, "20")


def test_the_authors_check_lists_each_table_that_fails():
    check_generator(Memorizer)
    check_generator({"name": "mine", "use": "imblearn.over_sampling:RandomOverSampler"})
    numbers_only = Altered(lambda X, y: (X + 0.1, y))
    check_generator(numbers_only, tables=["numeric", "wide"])
    with pytest.raises(AssertionError, match=r"tables:\n  categorical: .*TypeError[^\n]*$"):
        check_generator(numbers_only)
    with pytest.raises(AssertionError, match="numeric: it ignores its seed"):
        check_generator(Stateful(7))


SHIFTING = """
from dataclasses import dataclass
import numpy as np

@dataclass
class Shifting:
    scale: float = 1

    def fit(self, X, y):
        self.columns = X.shape[1]

    def sample(self, counts, rng):
        from amount import AMOUNT
        labels = np.repeat(list(counts), list(counts.values()))
        return np.full((len(labels), self.columns), AMOUNT * self.scale), labels
"""


def test_files_in_two_folders_keep_their_own_siblings_and_edits_are_seen(tmp_path):
    for amount in ("1", "2"):
        (tmp_path / amount).mkdir()
        (tmp_path / amount / "copy.py").write_text(SHIFTING)
        (tmp_path / amount / "amount.py").write_text(f"AMOUNT = {amount}")

    def value(folder, **params):
        entry = GeneratorConfig(
            name="a", use=f"{tmp_path}/{folder}/copy.py:Shifting", params=params
        )
        return trial_of(blobs()).generate(entry, "2").rows.values[0, 0]

    assert [value("1"), value("2"), value("1", scale="1e-3")] == [1, 2, 0.001]
    (tmp_path / "1" / "copy.py").write_text(SHIFTING.replace("= 1", "= 5"))
    assert value("1") == 5


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ("nowhere.models:Mine", 'no module "nowhere". Install it'),
        ("imblearn.over_sampling:Smote", 'has no "Smote". Did you mean "SMOTE"'),
        ("absent.py:Mine", "no file absent.py"),
        ("mine.py", 'needs a name too, as in "mine.py:Name"'),
        ("imblearn.over_sampling.SMOTE", "package.module:Name"),
        ("broken.py:Mine", r"importing broken.py raised SyntaxError: .*line 1"),
        ("needy.py:Mine", "No module named 'nowhere'"),
    ],
)
def test_a_bad_import_path_gives_one_short_message(tmp_path, monkeypatch, use, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.py").write_text("class Mine(")
    (tmp_path / "needy.py").write_text("import nowhere")
    with pytest.raises(UserError, match=message):
        compare(blobs(), "label", trials=2, generators=[{"name": "mine", "use": use}])
