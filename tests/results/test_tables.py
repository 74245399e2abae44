import pandas as pd
import pytest

from synthtrial import UserError
from synthtrial.base.files import DamagedFileError, atomic
from synthtrial.results import table_files
from synthtrial.results.table_files import read_provenance, read_table, write_csv, write_table

FRAME = pd.DataFrame({"name": ["=1+1", "@x", "-y", "岩石"], "value": [-1.0, 2.5, 3.25, 4.125]})


def test_a_table_keeps_its_rows_and_its_provenance(tmp_path):
    write_table(tmp_path / "t.parquet", FRAME, {"config": {"seed": 3}})
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), FRAME)
    assert read_provenance(tmp_path / "t.parquet") == {"format_version": 2, "config": {"seed": 3}}


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    write_table(tmp_path / "t.parquet", FRAME, {})
    monkeypatch.setattr(table_files, "FORMAT_VERSION", 0)
    with pytest.raises(UserError, match="newer synthtrial"):
        read_table(tmp_path / "t.parquet")


def test_a_changed_byte_is_noticed(tmp_path):
    path = tmp_path / "t.parquet"
    write_table(path, FRAME, {})
    path.write_bytes(path.read_bytes().replace(b"@x", b"@z", 1))
    with pytest.raises(DamagedFileError, match=r"t\.parquet"):
        read_table(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic(tmp_path / "f") as partial:
        partial.write_text("half")
        raise ZeroDivisionError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_text_is_no_formula_in_a_csv(tmp_path):
    write_csv(tmp_path / "t.csv", FRAME)
    saved = pd.read_csv(tmp_path / "t.csv")
    assert saved["name"].tolist() == ["'=1+1", "'@x", "'-y", "岩石"]
    assert saved["value"].tolist() == FRAME["value"].tolist()
