"""Feather, JSON, and the files of Stata, SPSS and SAS."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from synthtrial.config.catalog.formats import FORMATS
from synthtrial.datasets.load import dataset_from_memory

WRITERS = {
    "feather": lambda frame, path: frame.to_feather(path),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "json by columns": lambda frame, path: frame.to_json(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "stata 114": lambda frame, path: frame.to_stata(path, write_index=False),
    "stata 118": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "spss": pyreadstat.write_sav,
    "spss compressed": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "xport": pyreadstat.write_xport,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_saved_table_equals_the_frame(kind, clinic, load, assert_same, tmp_path):
    frame = clinic.rename(columns={"größe": "height"}).astype({"smoker": int})
    WRITERS[kind](frame, tmp_path / "a")
    expected = dataset_from_memory("clinic", frame, "label")
    assert_same(load(tmp_path / "a"), expected)
    assert_same(load(tmp_path / "a", format=kind.split()[0]), expected)


def test_a_sas_file_goes_to_its_reader(clinic, load, assert_same, monkeypatch, tmp_path):
    """No free library writes sas7bdat, so the reader is given the same table as SPSS."""
    pyreadstat.write_sav(clinic[["income", "label"]], saved := tmp_path / "a.sav")
    monkeypatch.setattr(pyreadstat, "read_sas7bdat", lambda _, **k: pyreadstat.read_sav(saved, **k))
    dataset = load(bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011"))
    assert dataset.reading["format"] == "SAS"
    assert_same(dataset, load(saved))


def test_value_labels_name_codes_but_not_measurements(load, tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 2, 1], "pain": [0, 3, 10, 99], "label": [0, 1, 0, 1]})
    labels = {"sex": {1: "m", 2: "f"}, "pain": {0: "none"}, "label": {0: "well", 1: "ill"}}
    pyreadstat.write_sav(
        frame, tmp_path / "a", variable_value_labels=labels, missing_ranges={"pain": [99]}
    )
    dataset = load(tmp_path / "a")
    assert (dataset.categories, dataset.classes) == ({0: ("f", "m")}, ("ill", "well"))
    np.testing.assert_array_equal(dataset.values, [[1, 0], [0, 3], [0, 10], [1, np.nan]])
    assert dataset.labels.tolist() == [1, 0, 1, 0]


def test_json_with_absent_keys_truth_values_and_nested_cells(load):
    rows = [{"x": 0.1 * n, "on": n > 1, "tags": [n], "label": "ab"[n % 2]} for n in range(4)]
    del rows[1]["x"], rows[2]["on"]
    dataset = load(json.dumps(rows).encode("utf-8-sig"))
    np.testing.assert_array_equal(
        dataset.values, [[0, 0], [np.nan, 0], [0.2, np.nan], [0.1 * 3, 1]]
    )
    assert list(dataset.left_out) == ["tags"]


@pytest.mark.parametrize("save", [pd.DataFrame.to_parquet, pd.DataFrame.to_feather])
def test_a_period_is_a_date(save, clinic, load, tmp_path):
    save(
        clinic.assign(month=pd.period_range("2020-01", periods=40, freq="M")[::-1]), tmp_path / "a"
    )
    assert load(tmp_path / "a").left_out == {"month": "a date or time"}
    assert load(tmp_path / "a", time="month").fixed_holdout.tolist() == list(range(8))


def test_any_text_has_a_format():
    last = list(FORMATS.values())[-1]
    assert (last.is_text, last.start) == (True, b"")
