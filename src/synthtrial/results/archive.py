"""NumPy `.npz` archives written and read one array at a time. Zip checks each one's CRC."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from synthtrial.base.files import FORMAT_VERSION, atomic, reading


def write_archive(
    path: str | Path, arrays: Iterable[tuple[str, np.ndarray]], about: Mapping[str, Any]
) -> None:
    with atomic(path) as partial, ZipFile(partial, "w") as archive:
        # Given a bare name, zipfile would add the time, and equal rows would give other bytes.
        stamp = json.dumps({"format_version": FORMAT_VERSION, **about})
        archive.writestr(ZipInfo("about.json"), stamp)
        for name, array in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                # np.save would copy the whole array on its way into the archive.
                ordered = np.ascontiguousarray(array)
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(ordered))
                member.write(ordered.reshape(-1).view(np.uint8).data)


@contextmanager
def open_archive(path: str | Path) -> Iterator[Any]:
    with reading(path), np.load(path, allow_pickle=False) as archive:
        yield archive
