import numpy as np
import pandas as pd
import pytest

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import dataset_from_memory, load_together, read_frame


@pytest.fixture
def together(tmp_path):
    def together(first, second, **keys):
        first.to_parquet(tmp_path / "train")
        second.to_csv(tmp_path / "synthetic")
        names = ("train", "synthetic")
        return load_together([DatasetConfig(source=str(tmp_path / n), **keys) for n in names])

    return together


def test_files_share_classes_and_codes(clinic, together, assert_same):
    clinic["visits"] = clinic.visits.astype(str)
    clinic.loc[30:, ["city", "label"]] = ["Aachen", "cured"]
    first = clinic[:25].assign(id=range(25), who=np.arange(25) // 5)
    dataset, files = together(first, clinic[25:].iloc[:, ::-1], group="who")
    assert_same(dataset, dataset_from_memory("a", clinic, "label"))
    assert files.tolist() == [0] * 25 + [1] * 15
    assert np.bincount(dataset.groups).tolist() == [5] * 5 + [1] * 15


def test_the_first_file_decides_what_is_left_out(clinic, together):
    dataset, _ = together(clinic, clinic.assign(visits=range(40), dose=np.nan))
    assert dataset.columns == tuple(clinic.columns[:-1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.drop(columns="dose"), 'lacks "dose"'),
        (lambda f: f.assign(extra=f.dose * 2), 'has "extra", which the first file lacks'),
        (lambda f: f.assign(dose="high"), '"dose" holds numbers, but has "high" in row 1'),
    ],
)
def test_a_mismatch_is_named(change, message, clinic, together):
    with pytest.raises(UserError, match=f"synthetic: .*{message}"):
        together(clinic, change(clinic))


def test_read_frame_types_and_keeps_every_column(tmp_path):
    content = "Scores\n\ntrial;a;b;note;\n1;0,5;x;ok;\n\n2;NA;0,25;;\n3;1;0,5;no;\nMean;0,75;;;\n"
    (tmp_path / "a.csv").write_text(content)
    expected = {"trial": [1, 2, 3], "a": [0.5, None, 1], "b": ["x", "0.25", "0.5"]}
    expected["note"] = ["ok", None, "no"]
    pd.testing.assert_frame_equal(read_frame(tmp_path / "a.csv"), pd.DataFrame(expected))


def test_read_frame_on_one_column(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("0.5\n-0.25\n")
    assert read_frame(path).iloc[:, 0].tolist() == [0.5, -0.25]
    path.write_text("my gap\n0,5\n-0,25\n0,75\n")
    with pytest.raises(UserError, match="Set `delimiter` or `decimal`"):
        read_frame(path)
    assert read_frame(path, decimal=",")["my gap"].tolist() == [0.5, -0.25, 0.75]
    with pytest.raises(UserError, match="`delimiter`: give one character"):
        read_frame(path, delimiter="::")
