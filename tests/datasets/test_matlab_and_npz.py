from pathlib import Path

import matio
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import yaml
from matio.utils.matclass import MatlabOpaque

from synthtrial.base.errors import UserError

X = np.random.default_rng(0).normal(size=(12, 6))
Y = np.array([0, 1, 2] * 4)
NAMES = np.array(["ant", "bee", "cricket"])[Y]
IMAGES = [row.reshape(2, 3, order="F") for row in X]


def cell(items):
    array = np.empty((len(items), 1), object)
    for row, item in enumerate(items):
        array[row, 0] = item
    return array


@pytest.fixture
def mat(tmp_path):
    def mat(variables, name="a.mat", **options):
        scipy.io.savemat(tmp_path / name, variables, **options)
        return tmp_path / name

    return mat


FEATURES = {
    "matrix": X,
    "rows as columns": X.T,
    "sparse": scipy.sparse.csc_matrix(X),
    "sparse rows as columns": scipy.sparse.csc_matrix(X.T),
    "cell of images": cell(IMAGES).T,
    "4-D images": np.stack(IMAGES, axis=-1)[:, :, None, :],
}
LABELS = {
    "column": Y[:, None],
    "row": Y,
    "cellstr": cell(NAMES.tolist()),
    "cell of numbers": cell(Y.tolist()),
    "char": NAMES,
    "one-hot": np.eye(3)[Y],
    "one-hot columns": np.eye(3)[Y].T,
}


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("features", FEATURES)
def test_matlab_layouts(features, labels, mat, load):
    dataset = load(mat({"a": FEATURES[features], "b": LABELS[labels]}, do_compression=True))
    np.testing.assert_array_equal(dataset.values, X)
    np.testing.assert_array_equal(dataset.labels, Y)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_tables_categoricals_and_strings(version, clinic, load, assert_same, tmp_path):
    path = tmp_path / "a.mat"
    frame = clinic.rename(columns={"größe": "height", "label": "state"})
    matio.save_to_mat(str(path), {"T": frame.astype({"state": "category"})}, version=version)
    assert_same(load(path), load(frame.to_csv(index=False), label="state"))
    assert load(path, label="city", features=["dose", "height"]).columns == ("height", "dose")
    for labels in (pd.Categorical(NAMES), NAMES.astype(np.dtypes.StringDType())[:, None]):
        matio.save_to_mat(str(path), {"X": X, "y": labels}, version=version)
        dataset = load(path)
        np.testing.assert_array_equal(dataset.values, X)
        np.testing.assert_array_equal(np.array(dataset.classes)[dataset.labels], NAMES)


def test_an_older_table_is_read_from_its_properties(mat, load, monkeypatch):
    text = cell([np.array([f" {name}"]) for name in NAMES])
    properties = {
        "data": cell([X[:, :1], X[:, 1:], text]).T,
        "varnames": cell([np.array([name]) for name in ("a", "b", "kind")]).T,
    }
    table = MatlabOpaque(properties=properties, classname="table")
    monkeypatch.setattr(matio, "load_from_mat", lambda path: {"T": table})
    dataset = load(mat({"unused": 1}))
    np.testing.assert_array_equal(dataset.values, X)
    assert (dataset.columns[:3], dataset.classes) == (
        ("a", "b_1", "b_2"),
        ("ant", "bee", "cricket"),
    )


def test_level_4_structs_and_several_variables(mat, load):
    np.testing.assert_array_equal(load(mat({"X": X, "y": Y * 1.0}, format="4")).values, X)
    np.testing.assert_array_equal(load(mat({"s": {"X": X, "y": Y, "note": "hi"}})).values, X)
    path = mat({"a": X[:, 0], "b": X[:, 1:], "y": "abcabcabcabc", "who": np.arange(12) // 2})
    dataset = load(path, features=["a", "b"], label="y", group="who")
    np.testing.assert_array_equal(dataset.values, X)
    assert (dataset.labels.tolist(), dataset.groups.max()) == (Y.tolist(), 5)


def test_the_label_can_be_a_column_of_the_only_matrix(mat, load):
    np.testing.assert_array_equal(load(mat({"data": np.c_[Y, X]}), label=1).values, X)


@pytest.mark.parametrize(
    ("variables", "keys", "message"),
    [
        ({"X": X, "a": Y, "b": NAMES}, {}, 'Candidates: "a", "b". Set `label`'),
        ({"A": X, "B": X, "y": Y}, {}, r'"A" \(12 x 6\), "B".*Set `features`'),
        ({"X": X, "y": Y}, {"label": "Y"}, 'no variable "Y". Did you mean "y"'),
        ({"X": X, "y": Y[1:]}, {"label": "y"}, '12 rows, but "y" has 11'),
        ({"X": X[:6], "y": Y[:6]}, {}, "square.*`transpose`"),
        ({"X": X * 1j, "y": Y}, {}, "complex"),
        ({"X": cell([*IMAGES[1:], np.ones((3, 3))]), "y": Y}, {}, "differ in size"),
    ],
)
def test_what_is_unclear_is_named(variables, keys, message, mat, load):
    with pytest.raises(UserError, match=message):
        load(mat(variables), **keys)


def test_transpose_settles_a_square_matrix(mat, load):
    path = mat({"X": X[:6], "y": Y[:6]})
    np.testing.assert_array_equal(load(path, transpose=True).values, X[:6].T)
    np.testing.assert_array_equal(load(path, transpose=False).values, X[:6])


def test_npz(load, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", X=X.reshape(12, 2, 3), y=NAMES, names=list("uvwxyz"))
    dataset = load(tmp_path / "a.npz")
    np.testing.assert_array_equal(dataset.values, X)
    np.testing.assert_array_equal(dataset.labels, Y)


def test_the_matlab_study_reads_files_of_the_original_layouts(mat, load):
    saved = {
        "fisheriris.mat": {"meas": X, "species": LABELS["cellstr"]},
        "ionosphere.mat": {"X": X, "Y": LABELS["cellstr"], "Description": ["a", "b"]},
        "ovariancancer.mat": {"obs": X, "grp": LABELS["cellstr"]},
        "simulatedDataset.mat": {"flow": X.T, "labels": Y + 1},
        "digits.mat": {"images": FEATURES["cell of images"], "labels": LABELS["one-hot columns"]},
    }
    study = yaml.safe_load((Path(__file__).parents[2] / "config/matlab-study.yaml").read_text())
    assert len(study["datasets"]) == len(saved)
    for keys in study["datasets"].values():
        name = Path(keys.pop("source")).name
        dataset = load(mat(saved[name], name), **keys)
        np.testing.assert_array_equal(dataset.values, X)
        np.testing.assert_array_equal(dataset.labels, Y)


def test_one_hot_columns_inside_the_matrix(mat, load):
    path = mat({"samples": np.c_[X, np.eye(3)[Y]]})
    for label in (7, 8, 9):
        np.testing.assert_array_equal(load(path, label=label).values, X)
    for label in ("7,8,9", [7, 8, 9]):
        dataset = load(path, label=label)
        np.testing.assert_array_equal(dataset.values, X)
        np.testing.assert_array_equal(dataset.labels, Y)
    with pytest.raises(UserError, match="not one-hot in row 3"):
        load(path, label="7,8")


def test_a_vector_for_each_feature(mat, load):
    path = mat({"span": X[:, 0], "mass": X[:, 1], "kind": NAMES, "limits": [0.5, 2.5]})
    for dataset in (load(path), load(path, label="kind")):
        np.testing.assert_array_equal(dataset.values, X[:, :2])
        np.testing.assert_array_equal(dataset.labels, Y)


def test_a_table_with_a_struct_column_harms_no_other_variable(load, tmp_path):
    struct = np.array([[(np.ones((1, 1)), np.ones((1, 2)))]], [("a", object), ("b", object)])
    table = pd.DataFrame({"u": X[:, 0], "s": pd.Series([struct] * 12, dtype=object), "k": Y * 1.0})
    matio.save_to_mat(str(path := tmp_path / "a.mat"), {"X": X, "y": Y, "T": table}, version="v7")
    np.testing.assert_array_equal(load(path, features="X", label="y").values, X)
    assert load(path).left_out == {"s": "neither numbers nor text"}
