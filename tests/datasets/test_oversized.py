"""Each file is small, and would take gigabytes if it were read."""

import struct
import subprocess
import sys
import zipfile
import zlib

import h5py
import matio
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.datasets.load import dataset_from_memory

MEGABYTE = b"0,1\n" * 250_000
INSPECT_ALL = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
from synthtrial.cli.main import main
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    main(["inspect", str(path)])
"""


def write_archives(folder):
    packer = zlib.compressobj(wbits=31)
    (folder / "a.csv.gz").write_bytes((packer.compress(MEGABYTE) + packer.flush()) * 4000)
    for name, member in [("a.zip", "a.csv"), ("a.npz", "X.npy"), ("a.xlsx", "xl/workbook.xml")]:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, MEGABYTE)
            archive.getinfo(member).file_size = 4_000_000_000
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 1
    book.save(folder / "far.xlsx")


def write_matlab(folder):
    scipy.io.savemat(folder / "a.mat", {})
    element = zlib.compress(struct.pack("<II", 14, 4_000_000_000) + bytes(100_000))
    with (folder / "a.mat").open("ab") as file:
        file.write(struct.pack("<II", 15, len(element)) + element)
    matio.save_to_mat(str(folder / "hdf5.mat"), {"y": np.ones(3)})
    with h5py.File(folder / "hdf5.mat", "a") as file:
        file.create_dataset("X", (50_000, 50_000), "f8", compression="gzip")
    sparse = scipy.sparse.csc_matrix((100_000, 100_001))
    scipy.io.savemat(folder / "sparse.mat", {"X": sparse, "y": np.arange(100_000) % 2})


def write_tables(folder):
    table = pa.table({"x": pa.nulls(1_000_000, pa.int8())})
    with pq.ParquetWriter(folder / "a.parquet", table.schema) as writer:
        for _ in range(limits.ROWS // len(table) + 1):
            writer.write_table(table)
    (folder / "rows.csv").write_bytes(b"1\n" * (limits.ROWS + 1))
    (folder / "columns.csv").write_bytes((b"1," * (limits.COLUMNS + 5) + b"1\n") * 2)
    (folder / "index.svm").write_text("1 1:1 2000000000:1\n0 1:2\n")
    (folder / "overflow.svm").write_text(f"1 1:1 {10**30}:1\n0 1:2\n")
    attributes = "".join(f"@attribute a{at} real\n" for at in range(30_000))
    (folder / "sparse.arff").write_text(f"@relation r\n{attributes}@data\n" + "{}\n" * 30_000)


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_oversized_files_are_refused_under_a_memory_cap(tmp_path, monkeypatch):
    for write in (write_archives, write_matlab, write_tables):
        write(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    command = [sys.executable, "-c", INSPECT_ALL, tmp_path]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert len(messages.splitlines()) == len(list(tmp_path.iterdir())), messages
    for message in messages.splitlines():
        assert "limit" in message.split("): ", 1)[1], message


def test_a_huge_index_in_sparse_arff_is_a_bad_line(load):
    with pytest.raises(UserError, match="line 5"):
        load("@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n{4000000000 1}\n")


def test_too_many_classes_or_categories():
    names = np.repeat([f"n{at}" for at in range(limits.CATEGORIES + 1)], 3)
    numbers = np.random.default_rng(0).random(len(names))
    with pytest.raises(UserError, match="1,001 classes"):
        dataset_from_memory("a", numbers, names)
    with pytest.raises(UserError, match="1,001 categories"):
        dataset_from_memory("a", names, numbers > 0.5)
