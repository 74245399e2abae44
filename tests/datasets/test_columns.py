import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from synthtrial.base.errors import UserError
from synthtrial.datasets.labels import label_text
from synthtrial.datasets.load import dataset_from_memory

RNG = np.random.default_rng(0)
ROWS = 120
Y = np.repeat([0, 1, 2], ROWS // 3)
X = RNG.normal(size=(ROWS, 2))


def with_columns(columns, **keys):
    return dataset_from_memory("a", pd.DataFrame({"x": X[:, 0], **columns}), Y, **keys)


LEAKS = {
    "counter": (np.arange(ROWS) + 1000, "a row index"),
    "countdown": (-np.arange(ROWS), "a row index"),
    "shuffled": (RNG.permutation(ROWS), "a row index"),
    "filtered": (np.sort(RNG.choice(2 * ROWS, ROWS, replace=False)), "a row index"),
    "Unnamed: 0": (np.arange(ROWS) % 40, "a row index"),
    "recordId": (RNG.choice(10**7, ROWS, replace=False), "an identifier"),
    "tag": ([f"s{row}" for row in range(ROWS)], "an identifier"),
    "patient_id": (np.arange(ROWS) // 4, "an identifier that repeats"),
    "MRN": (np.sort(RNG.choice(10**7, ROWS, replace=False)), "an identifier"),
    "chart": (500_000 + RNG.integers(1, 90, ROWS).cumsum(), "an identifier"),
    "SUBJID": (1000 + 7 * (np.arange(ROWS) // 3), "an identifier that repeats"),
    "cage": (np.arange(ROWS) // 4, "an identifier that repeats"),
    "ticket": ([f"A/5 {r}21" if r % 5 == 0 else f"{r}7031" for r in range(ROWS)], "an identifier"),
    "one wrong cell": (np.where(np.arange(ROWS) == 0, 2, Y), "recodes the label"),
    "order_date": (20240101 + np.arange(ROWS) % 28, "a date or time"),
    "timestamp": (1.7e9 + RNG.random(ROWS) * 1e6, "a date or time"),
    "month": (pd.period_range("2010-01", periods=ROWS, freq="M"), "a date or time"),
    "code": (Y * 2.5 - 1, "recodes the label"),
    "word": (np.array(["c", "a", "b"])[Y], "recodes the label"),
    "gappy": (np.where(np.arange(ROWS) % 10, Y, np.nan), "recodes the label"),
    "seen": (pd.date_range("2024-01-01", periods=ROWS), "a date or time"),
    "typed": ([f"{row % 28 + 1}/02/2024" for row in range(ROWS)], "a date or time"),
    "nothing": (np.full(ROWS, np.nan), "empty"),
}
GENUINE = {
    "separating": Y * 10 + RNG.random(ROWS),
    "separating counts": Y * 10 + RNG.integers(0, 5, ROWS),
    "sorted": np.sort(RNG.random(ROWS)),
    "sorted ages": np.sort(RNG.integers(18, 90, ROWS)),
    "sorted prices": np.sort(RNG.choice(10**5, ROWS, replace=False)),
    "symptom of one class": Y == 2,
    "constant": np.ones(ROWS),
    "NO": RNG.integers(0, 60, ROWS),
    "body mass index": RNG.integers(18, 40, ROWS),
    "lipid": RNG.choice(10**4, ROWS, replace=False),
    "patient": RNG.geometric(0.25, ROWS) - 1,
    "subject": RNG.poisson(6, ROWS),
    "admission_type_id": RNG.integers(1, 13, ROWS),
    "ward_id": RNG.integers(1, 13, ROWS),
    "time": RNG.gamma(2, 30, ROWS),
    "site_id": RNG.integers(0, 4, ROWS),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_left_out_with_its_reason(name):
    cells, reason = LEAKS[name]
    dataset = with_columns({name: cells}, independent=True)
    assert (dataset.columns, dataset.left_out) == (("x",), {name: reason})


@pytest.mark.parametrize("name", GENUINE)
def test_a_genuine_feature_stays(name):
    dataset = with_columns({name: GENUINE[name]})
    assert (dataset.columns, dataset.groups) == (("x", name), None)


def test_a_one_hot_copy_of_the_label_is_left_out():
    assert with_columns({f"is {k}": k == Y for k in range(3)}).columns == ("x",)


@pytest.mark.parametrize("name", ["MRN", "chart", "SUBJID", "cage", "one wrong cell"])
def test_noise_sorted_by_class_keeps_no_leak_by_default(name):
    dataset = with_columns({name: LEAKS[name][0]})
    assert (dataset.columns, dataset.giveaway) == (("x",), None)


def test_a_column_that_alone_gives_the_label_is_named():
    finding = [f"finding {label}{row % 3}" for row, label in enumerate(Y)]
    assert with_columns({"finding": finding}).giveaway == "finding"
    assert with_columns({"size": GENUINE["separating"]}).giveaway == "size"
    assert with_columns({"size": Y + RNG.normal(0, 0.4, ROWS)}).giveaway is None
    assert with_columns({"sign": GENUINE["symptom of one class"]}).giveaway is None


def test_labels_typed_in_two_ways():
    def classes(labels, **keys):
        dataset = dataset_from_memory("a", X, labels, **keys)
        return dict(zip(dataset.classes, dataset.class_sizes.tolist(), strict=True))

    assert classes(["worn", "worn.", "sound."] * 40) == {"sound.": 40, "worn": 80}
    labels = ["Yes"] * 3 + ["yes"] * 57 + ["no"] * 60
    with pytest.raises(UserError, match=r'`relabel: {"Yes": "yes"}`'):
        classes(labels)
    assert classes(labels, relabel={"Yes": "yes"}) == {"no": 60, "yes": 60}
    assert classes(Y, relabel={0: "low", 1.0: "low"}) == {"2": 40, "low": 80}
    assert classes(["AA", "Aa", "aa"] * 40, categorical="label") == {"AA": 40, "Aa": 40, "aa": 40}
    with pytest.raises(UserError, match=r'"Yess", which is no class\. Did you mean'):
        classes(labels, relabel={"Yes": "yes", "Yess": "yes"})


def test_a_count_is_no_label_but_many_codes_are():
    rng = np.random.default_rng(1)
    features = rng.normal(size=(900, 2))
    for counts in (rng.poisson(15, 900), rng.geometric(0.3, 900)):
        with pytest.raises(UserError, match="continuous or a count"):
            dataset_from_memory("a", features, counts)
    for shares in (np.full(26, 1 / 26), rng.dirichlet(np.ones(26))):
        codes = rng.choice(26, 900, p=shares)
        assert len(dataset_from_memory("a", features, codes).classes) == len(set(codes))


def test_keep_overrides():
    columns = {name: LEAKS[name][0] for name in ("counter", "code", "seen")}
    dataset = with_columns(columns, keep=list(columns), independent=True)
    assert dataset.values[1, 1:].tolist() == [1001, -1, 19724]


def test_given_groups():
    subjects = {"patient": [f"p{row // 4}" for row in range(ROWS)]}
    assert "set `group`" in with_columns({"herd": [f"h{r // 10}" for r in range(ROWS)]}).notes[0]
    dataset = with_columns(subjects, groups="patient")
    assert (dataset.columns, dataset.notes) == (("x",), ())
    assert np.bincount(dataset.groups).tolist() == [4] * 30
    assert (dataset.groups.reshape(30, 4).std(axis=1) == 0).all()
    with pytest.raises(UserError, match="empty in row 2"):
        with_columns({}, groups=["a", None] + ["b"] * (ROWS - 2))


def test_coded_categories_are_declared():
    dataset = with_columns({"kind": np.tile([10, 2, np.nan], 40)}, categorical=["kind"])
    assert dataset.categories == {1: ("2", "10")}
    np.testing.assert_array_equal(dataset.values[:3, 1], [1, 0, np.nan])


def test_empty_cells_stay_empty():
    dataset = dataset_from_memory("a", [[1], [2], [3], [None], [5]], list("aabbb"))
    np.testing.assert_array_equal(dataset.values[:, 0], [1, 2, 3, np.nan, 5])


def test_notes_on_labels():
    labels = ["hid"] * 10 + ["hId"] * 10 + ["rare", None, " "]
    dataset = dataset_from_memory("a", X[:23], labels)
    assert dataset.class_sizes.tolist() == [10, 10, 1]
    unlabelled, twins, single = dataset.notes
    assert "without a label are left out: 2," in unlabelled and "row 22" in unlabelled
    assert '"hId", "hid"' in twins
    assert "always trains" in single and '"rare"' in single


def test_one_spelling_for_a_label():
    given = [1, 1.0, " 1 ", "+1", "1.0", np.int8(1), b"1", True, "TRUE", 0.5, " a  b "]
    assert label_text(given).tolist() == ["1"] * 7 + ["True", "True", "0.5", "a b"]
    assert label_text([None, np.nan, pd.NA, pd.NaT, ""]).tolist() == [None] * 5
    assert label_text(np.array([[1, np.nan], [2.5, 1]])).tolist() == [["1", None], ["2.5", "1"]]
    assert dataset_from_memory("a", X[:6], [10, "9", 2.0] * 2).classes == ("2", "9", "10")


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (X, X[:, 0], "continuous"),
        (X, RNG.integers(0, 150, ROWS), "continuous"),
        (X, ["a"] * ROWS, 'only one class, "a"'),
        (X, [f"r{row}" for row in range(ROWS)], "differs in every row"),
        (X, Y[1:], '120 rows, but "label" has 119'),
        (np.where(X[4, 1] == X, np.inf, X), Y, '"x2" has an infinite value in row 5'),
        ([[1, 2], [3]], [0, 1], "all of one length"),
        (Y, Y, "no column is left.*recodes the label"),
        (pd.DataFrame(X), pd.Series(Y)[::-1], "different orders"),
        (pd.DataFrame({"x": X[:, 0], "kind": Y}), "Kind", 'Did you mean "kind"'),
        (pd.DataFrame({"x": X[:, 0], "kind": Y}), None, 'Candidates: "kind"'),
    ],
)
def test_bad_input_is_named(features, labels, message):
    with pytest.raises(UserError, match=f'^dataset "a": .*{message}'):
        dataset_from_memory("a", features, labels)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        scipy.sparse.csr_array,
        pd.DataFrame,
        lambda x: pd.DataFrame(x).astype("Float64"),
        lambda x: x.astype(object),
        lambda x: x.astype(str),
    ],
)
@pytest.mark.parametrize(
    "labels", [Y.tolist(), Y[:, None] * 1.0, pd.Series(Y, dtype="category"), np.eye(3)[Y]]
)
def test_containers_agree(convert, labels, assert_same):
    found = dataset_from_memory("a", convert(X), labels)
    assert_same(found, dataset_from_memory("a", X, Y), names=False)
    assert not np.shares_memory(found.values, X)


def test_a_label_left_among_the_features_is_not_one(clinic):
    for labels in (clinic.label, clinic.label.to_numpy()):
        assert "label" not in dataset_from_memory("a", clinic, labels).columns


def test_nullable_columns(clinic, assert_same):
    clinic.loc[2, ["city", "label"]] = None
    clinic.loc[5, "city"] = None
    expected = dataset_from_memory("a", clinic, "label")
    for backend in ("numpy_nullable", "pyarrow"):
        frame = clinic.convert_dtypes(dtype_backend=backend)
        assert_same(dataset_from_memory("a", frame, "label"), expected)
