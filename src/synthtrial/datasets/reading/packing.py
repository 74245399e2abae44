"""Compressed files, unpacked to disk within the limits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.config.catalog.formats import FORMATS, Format
from synthtrial.datasets.reading.size import check_bytes

ZIP = b"PK\x03\x04"
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zip": ZIP,
}


def packer(path: Path) -> str | None:
    """The name of the file's compression, if it has any around its format."""
    with path.open("rb") as stream:
        start = stream.read(8)
    name = next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)
    return None if name == "zip" and zip_format(path) else name


def zip_format(path: Path) -> Format | None:
    """The format that this zip archive is in itself, if any. Its stated size is checked."""
    with ZipFile(path) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), path.stat().st_size)
        names = archive.namelist()
    for kind in FORMATS.values():
        if kind.member and any(re.fullmatch(kind.member, name) for name in names):
            return kind
    if {"xl/workbook.bin", "content.xml", "Index/Document.iwa"}.intersection(names):
        raise UserError("is a kind of spreadsheet that is not read. Save it as xlsx or CSV.")
    return None


def unpack(path: Path, packer: str, folder: Path) -> Path:
    target, packed = folder / f"data{Path(path.stem).suffix}", path.stat().st_size
    with _opened(path, packer) as stream, target.open("wb") as output:
        while block := stream.read(1 << 22):
            check_bytes(output.tell() + len(block), packed)
            if not output.tell() and block[257:262] == b"ustar":
                raise UserError("is a tar archive. Unpack it, and name the data file.")
            output.write(block)
    return target


@contextmanager
def _opened(path: Path, packer: str) -> Iterator[IO[bytes]]:
    if packer == "zip":
        with ZipFile(path) as archive, archive.open(_only_member(archive)) as stream:
            yield stream
    elif packer == "zstd":
        import pyarrow as pa

        with pa.input_stream(str(path), compression="zstd") as stream:
            yield stream
    else:
        with import_module("lzma" if packer == "xz" else packer).open(path) as stream:
            yield stream


def _only_member(archive: ZipFile) -> str:
    # macOS adds hidden files of its own to an archive.
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    if len(names) != 1:
        raise UserError(f"holds {len(names)} files: {listing(names)}. Unpack it, and name one.")
    return names[0]
