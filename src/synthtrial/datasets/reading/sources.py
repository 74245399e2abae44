"""From a config's `source` to a Table: find the file, unpack it, and read it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from synthtrial.base.errors import UserError, suggest
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading import bundled, download, packing, trimming
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.recognition import read_unpacked
from synthtrial.datasets.reading.size import check_bytes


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
    elif scheme == "sklearn":
        table = bundled.read_sklearn(name)
    else:
        table = bundled.read_builtin(name, config)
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
            return read_unpacked(path, config)
        with TemporaryDirectory(prefix="synthtrial-") as folder:
            table = read_unpacked(packing.unpack(path, packer, Path(folder)), config)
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
