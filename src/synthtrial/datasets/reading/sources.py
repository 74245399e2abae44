"""From a config's `source` to a Table: find the file, unpack it, and choose its reader."""

import re
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from synthtrial.base.errors import UserError, suggest
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading import bundled, download, packing, trimming
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_bytes

_SIGNATURES = {b"PAR1": "parquet", b"MATLAB ": "mat", b"\xd0\xcf\x11\xe0": "excel"}
_REFUSED = {
    rb"\x80[\x02-\x05]": "is a pickle, which can run code and is never opened. Save it as Parquet.",
    rb"\x93NUMPY": "holds one array. Save features and labels with numpy.savez(file, X=X, y=y).",
    rb"# Created by Octave|Octave-1-|\x89HDF": "is Octave's or HDF5. Use save -v7, or Parquet.",
    rb"version https://git-lfs": "is only a Git LFS pointer. Run `git lfs pull`.",
    rb"(?i)\s*<(!doctype|html|\?xml)": "is a web page or XML. Save the table itself as CSV.",
    rb'\s*(\[\s*[\[{]|\{\s*")': "is JSON. Save it as CSV or Parquet.",
}


def read_source(config: DatasetConfig) -> Table:
    scheme, _, name = config.source.partition(":")
    if config.is_file:
        table = _read_file(Path(config.source), config)
    elif config.is_url:
        table = _read_file(download.fetch(config.source, config.checksum), config)
    elif scheme == "openml":
        description = download.openml_description(name)
        file = download.fetch(description["url"], f"md5:{description['md5_checksum']}")
        table = _read_file(file, config)
        download.apply_description(table, description)
    else:
        table = bundled.read_sklearn(name) if scheme == "sklearn" else bundled.read_builtin(name)
    if not table.values.size:
        raise UserError("has no rows of data. Check the file, and `header`.")
    trimming.empty_codes(table, config.missing)
    trimming.empty_totals(table)
    return table


def _read_file(path: Path, config: DatasetConfig) -> Table:
    if path.is_dir():
        raise UserError("is a folder. Name one file in it.")
    try:
        if not path.is_file():
            nearby = [file.name for file in path.parent.glob("*")]
            raise UserError(f"no such file.{suggest(path.name, nearby)} Check `source`.")
        size = path.stat().st_size
        check_bytes(size, size)
        if not (packer := packing.packer(path)):
            return _read_format(path, config)
        with TemporaryDirectory(prefix="synthtrial-") as folder:
            table = _read_format(packing.unpack(path, packer, Path(folder)), config)
        table.reading["format"] += f", packed with {packer}"
        return table
    except (UserError, MemoryError):
        raise
    except PermissionError:
        raise UserError("may not be read. Check its permissions.") from None
    except Exception as error:
        # Each library has its own errors for a damaged file, and few of them share a base class.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise UserError(f"cannot be read ({cause}). If it is damaged, save it again.") from error


def _read_format(path: Path, config: DatasetConfig) -> Table:
    with path.open("rb") as stream:
        start = stream.read(128)
    if not start:
        raise UserError("is empty. Save it again.")
    kind = config.format or _binary_format(path, start)
    if kind in ("parquet", "excel", "npz", "mat"):
        return import_module(f"synthtrial.datasets.reading.formats.{kind}").read(path, config)
    from synthtrial.datasets.reading.formats.text import read_text

    text = read_text(path, config.encoding)
    table = import_module(f"synthtrial.datasets.reading.formats.{text.reader(kind)}").read(
        text, config
    )
    table.reading["encoding"] = text.encoding
    return table


def _binary_format(path: Path, start: bytes) -> str | None:
    for pattern, message in _REFUSED.items():
        if re.match(pattern, start):
            raise UserError(message)
    if start.startswith(packing.ZIP):
        return packing.zip_format(path)
    binary = b"\0" in start or not start.isascii()
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature) and (binary or b"\n" not in start):
            return kind
    # Level 4 MAT-files have no signature.
    return "mat" if path.suffix == ".mat" and binary else None
