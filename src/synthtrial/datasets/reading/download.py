"""Files from a URL or from OpenML, downloaded once into the user's cache."""

import json
import logging
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from synthtrial.base.errors import UserError
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_bytes

OPENML = "https://www.openml.org/api/v1/json/data/"


class _SizeGuard:
    """Stands in for pooch's progress bar, which is told the size and then every block."""

    total = 0
    received = 0

    def update(self, count: int) -> None:
        self.received += count
        size = max(self.total, self.received)
        check_bytes(size, size)

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def _keep_packed(response: Any, **_: Any) -> None:
    """Servers call a .gz file's own compression its encoding. Undoing it fails the checksum."""
    if urlsplit(response.url).path.endswith(".gz"):
        response.raw.headers.discard("Content-Encoding")


def fetch(url: str, checksum: str | None) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    suffix = "".join(PurePosixPath(urlsplit(url).path).suffixes[-2:])[-20:]
    try:
        return Path(
            pooch.retrieve(
                url,
                checksum,
                fname=sha256(f"{url} {checksum}".encode()).hexdigest()[:32] + suffix,
                path=pooch.os_cache("synthtrial"),
                downloader=pooch.HTTPDownloader(
                    progressbar=_SizeGuard(), timeout=60, hooks={"response": _keep_packed}
                ),
            )
        )
    except UserError:
        raise
    except requests.HTTPError as error:
        raise UserError(f"the download failed ({error}). Check `source`.") from None
    except requests.RequestException as error:
        raise UserError(
            f"could not download from {urlsplit(url).netloc} ({type(error).__name__}). "
            "Check the connection, or download the file and give its path."
        ) from None
    except ValueError:
        raise UserError(
            f"the download does not have the checksum {checksum}. The file has changed, or the "
            "address gives another page. Download it yourself and check it."
        ) from None
    except OSError as error:
        raise UserError(f"cannot keep the download ({error}). Set XDG_CACHE_HOME.") from None


def openml_description(number: str) -> dict[str, Any]:
    """OpenML's record of a dataset, which names its ARFF file, checksum and target."""
    if not number.isdecimal():
        raise UserError("give the dataset's number on OpenML, as in openml:61.")
    file = fetch(OPENML + number, None)
    try:
        description = json.loads(file.read_bytes())["data_set_description"]
        if description["url"].startswith(("http://", "https://")) and description["md5_checksum"]:
            return description
    except (ValueError, KeyError, TypeError):
        pass
    file.unlink()
    raise UserError("OpenML sent no description of this dataset. Check the number, or try later.")


def apply_description(table: Table, description: dict[str, Any]) -> None:
    """Take OpenML's word on the label and on the columns that are not features."""
    given = description.get("default_target_attribute") or ""
    names = [given] if given in table.positions else [name.strip() for name in given.split(",")]
    targets = [table.positions[name] for name in names if name in table.positions]
    table.label = targets[0] if len(targets) == 1 else None
    if len(targets) > 1:
        table.unused |= dict.fromkeys(targets, "another target on OpenML")
    if (status := description.get("status", "active")) != "active":
        table.notes.append(
            f'OpenML lists this dataset as "{status}", so it may have faults. Look for a newer one.'
        )
    for key in ("row_id_attribute", "ignore_attribute"):
        given = description.get(key) or []
        for name in given.split(",") if isinstance(given, str) else given:
            if (column := table.positions.get(name.strip(' "'))) is not None:
                table.unused[column] = "marked by OpenML as no feature"
    table.reading["openml"] = f"{description.get('name')}, version {description.get('version')}"
