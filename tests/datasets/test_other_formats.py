import gzip
import pickle
from datetime import timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn import datasets

from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import dataset_from_memory, load_dataset

ARFF = """% A comment
@RELATION weather
@ATTRIBUTE 'air temp'\tREAL
@attribute count integer
@attribute sky {sunny, 'light rain'}
@attribute day date "yyyy-MM-dd"
@attribute play {1, 0}
@DATA
20.5, 1.5, sunny, 2024-01-01, 1
% Another
?, 2, 'light rain', 2024-01-02, 0
18, 3, ?, 2024-01-03, 1
"""


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_sklearn_sources_equal_its_loaders(name):
    dataset = load_dataset(name, DatasetConfig(source=f"sklearn:{name}"))
    bunch = getattr(datasets, f"load_{name}")()
    np.testing.assert_array_equal(dataset.values, bunch.data)
    assert dataset.columns == tuple(bunch.feature_names)
    expected = bunch.target_names[bunch.target].astype(str)
    np.testing.assert_array_equal(np.array(dataset.classes)[dataset.labels], expected)


def test_ionosphere_has_its_published_shape():
    dataset = load_dataset("ionosphere", DatasetConfig(source="builtin:ionosphere"))
    assert dataset.values.shape == (351, 34)
    assert (dataset.classes, dataset.class_sizes.tolist()) == (("bad", "good"), [126, 225])
    assert dataset.values[0, :4].tolist() == [1, 0, 0.99539, -0.05889]


def test_parquet_and_excel_equal_the_frame(clinic, load, assert_same, tmp_path):
    expected = dataset_from_memory("clinic", clinic, "label")
    clinic.to_parquet(tmp_path / "a", row_group_size=7)
    clinic.to_excel(tmp_path / "b.xlsx", startrow=2, startcol=1)
    assert_same(load(tmp_path / "a"), expected)
    assert_same(load(tmp_path / "b.xlsx"), expected)


def test_parquet_types(load, tmp_path):
    columns = {
        "small": pa.array([1, None, 3, 4], pa.int8()),
        "large": pa.array([2**24 + 1, 2, 3, 4], pa.int32()),
        "single": pa.array([0.5, 1.5, None, 2], pa.float32()),
        "half": pa.array(np.array([0.5, 1, 2, 3], np.float16)),
        "money": pa.array([Decimal("1.25"), None, Decimal(3), Decimal(4)]),
        "wait": pa.array([1500, None, 0, 0], pa.duration("ms")),
        "list": [[1], [2], [], None],
        "when": pa.array([1, 2, 3, 4], pa.timestamp("s", "UTC")),
        "nothing": pa.nulls(4),
        "codes": ["0", "2", None, "0"],
        "spelled": ["0.5", "2", "?", "1e3"],
        "label": [True, False, True, False],
    }
    pq.write_table(pa.table(columns), tmp_path / "a")
    dataset = load(tmp_path / "a")
    assert dataset.values[0].tolist() == [1, 2**24 + 1, 0.5, 0.5, 1.25, 1.5, 0, 0.5]
    assert np.isnan(dataset.values).sum() == 6
    assert dataset.categories == {6: ("0", "2")}
    assert list(dataset.left_out) == ["list", "when", "nothing"]


def test_parquet_keeps_what_pandas_declared(clinic, load, assert_same, tmp_path):
    frame = clinic.astype({"visits": "category"}).sample(frac=0.7, random_state=0)
    frame.to_parquet(tmp_path / "a")
    assert_same(load(tmp_path / "a"), dataset_from_memory("clinic", frame, "label"))
    assert 2 in load(tmp_path / "a").categories


def test_sheets(clinic, load, tmp_path):
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Our data", "From 2024"]}).to_excel(book, sheet_name="Notes")
        clinic.to_excel(book, sheet_name="All", index=False)
        clinic[:20].rename(columns={"label": "y"}).to_excel(book, sheet_name="Half", index=False)
    assert load(path).reading["sheet"] == "All"
    assert len(load(path, sheet=3, label="y").labels) == 20
    with pytest.raises(UserError, match=r'several sheets.*"All", "Half". Set `sheet`'):
        load(path, label="city")
    with pytest.raises(UserError, match='Did you mean "Half"'):
        load(path, sheet="half")


def test_merged_labels_and_numbers_stored_as_text(load, tmp_path):
    book = openpyxl.Workbook()
    for row in [["label", "x"], ["a", 1.234], [None, "2,5"], ["b", 3], [None, "4"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "a.xlsx")
    dataset = load(tmp_path / "a.xlsx")
    assert dataset.labels.tolist() == [0, 0, 1, 1]
    assert dataset.values[:, 0].tolist() == [1.234, 2.5, 3, 4]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff(end, load):
    dataset = load(ARFF.replace("\n", end))
    assert dataset.columns == ("air temp", "count", "sky")
    np.testing.assert_array_equal(dataset.values, [[20.5, 1.5, 1], [np.nan, 2, 0], [18, 3, np.nan]])
    assert (dataset.classes, dataset.labels.tolist()) == (("0", "1"), [1, 0, 1])


def test_a_bad_arff_line_is_named(load):
    with pytest.raises(UserError, match=r"cloudy.*line 12"):
        load(ARFF.replace("3, ?", "3, cloudy"))


def test_sparse_arff_fills_in_zero_and_the_first_category(load):
    header = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {y,n}\n@data\n"
    dataset = load(header + "{0 1.5}\n{1 2, 2 n}\n{}\n")
    assert dataset.values.tolist() == [[1.5, 0], [0, 2], [0, 0]]
    assert [dataset.classes[code] for code in dataset.labels] == ["y", "n", "y"]


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm(first, load):
    dataset = load(f"# made by hand\n+1 {first}:0.5 {first + 2}:3\n-1 {first + 1}:2 # x\n1\n")
    assert dataset.values.tolist() == [[0.5, 0, 3], [0, 2, 0], [0, 0, 0]]
    assert (dataset.classes, dataset.labels.tolist()) == (("-1", "1"), [1, 0, 1])


def test_a_bad_libsvm_line_is_named(load):
    with pytest.raises(UserError, match="line 3"):
        load("1 1:2\n0 1:3\n1 1:4 oops\n0 2:1\n")


def test_a_pickle_is_never_opened(load, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "opened").touch, ()

    np.savez(tmp_path / "a.npz", X=np.ones((2, 3)), y=np.array([Trap(), Trap()]))
    for content in (tmp_path / "a.npz", pickle.dumps(Trap())):
        with pytest.raises(UserError, match="is a pickle"):
            load(content)
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"a,b,label\n", "no rows of data"),
        (b"a,b,label\n1,2,x\n3,4,\0y", "NUL bytes"),
        (b"PAR1\0\0\0 cut short", "cannot be read"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"\x1f\x8b\x08\0 cut short", "cannot be read"),
        (b"MATLAB 5.0 MAT-file\0", "cannot be read"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b'[{"a": 1},', "no table in JSON"),
        (b'{"rows": [{"a": 1}, {"a": 2}]}', 'inside "rows"'),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3", mtime=0), "RData"),
        (gzip.compress(b"X\n\0\0\0\3\0\4", mtime=0), "RDS"),
        (bytes(range(256)) * 4, "no known format"),
    ],
)
def test_what_is_no_table_gets_a_message(content, message, load):
    with pytest.raises(UserError, match=rf'data \(dataset "clinic"\): .*{message}'):
        load(content)


def test_a_mistyped_source_gets_a_suggestion(load, tmp_path):
    (tmp_path / "clinic.csv").touch()
    with pytest.raises(UserError, match=r'no such file\. Did you mean "clinic.csv"'):
        load(tmp_path / "Clinic.cvs")
    with pytest.raises(UserError, match='Did you mean "iris"'):
        load_dataset("a", DatasetConfig(source="sklearn:irs"))


def test_arff_with_tabs_and_closing_comments(load, assert_same):
    plain = ARFF.replace("sunny", "'50%\tsun'")
    header, data = plain.split("@DATA")
    saved = header.replace("}", "} % a {list}") + "@DATA" + data.replace(", ", "\t")
    assert_same(load(saved.replace("\t1\n", "\t1 % it's so, here\n")), load(plain))


def test_arff_weights_are_refused_by_name(load):
    with pytest.raises(UserError, match="row weights, as in line 11"):
        load(ARFF.replace("02, 0", "02, 0,{2}"))


def test_an_arff_date_of_digits_is_a_date(load):
    saved = ARFF.replace('"yyyy-MM-dd"', "ddMMyyyy").replace("2024-01-", "")
    saved = saved.replace(" 01,", " 01012024,").replace(" 02,", " 02012024,")
    saved = saved.replace(" 03,", " 03012024,")
    assert load(saved).left_out == {"day": "a date or time"}
    assert load(saved, keep="day").values[:, 3].tolist() == [19723, 19724, 19725]


def test_arff_strings_of_codes_and_digits_are_an_identifier(load):
    rows = "".join(f"{n / 7},{'PC' * (n % 4 == 0)}{n}301,{'ab'[n % 2]}\n" for n in range(40))
    header = "@relation r\n@attribute x real\n@attribute ticket string\n@attribute c {a,b}\n@data\n"
    assert load(header + rows).left_out == {"ticket": "an identifier"}


def test_excel_errors_formulas_and_durations(load, tmp_path):
    def saved(cell):
        book = openpyxl.Workbook()
        book.active.append(["x", "wait", "label"])
        for row in range(12):
            book.active.append([cell if row == 2 else row / 7, timedelta(hours=5 * row), row % 2])
        book.create_sheet("Sums").append(["=1+1"])
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    dataset = load(saved("#N/A"))
    assert np.isnan(dataset.values[2, 0])
    assert dataset.values[:, 1].tolist() == [18_000 * row for row in range(12)]
    with pytest.raises(UserError, match=r'has "#DIV/0!" in row 3 \(line 4\)'):
        load(saved("#DIV/0!"))
    assert np.isnan(load(saved("#DIV/0!"), missing=["#DIV/0!"]).values[2, 0])
    with pytest.raises(UserError, match=r"cell A4 .* formula with no saved value"):
        load(saved("=B4*2"))
