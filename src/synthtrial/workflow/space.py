"""The disk space that earlier work takes in a store, and how to free it."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from synthtrial.workflow.hashes import fingerprint
from synthtrial.workflow.store import Record, Store
from synthtrial.workflow.tidying import in_previous


class Space:
    def __init__(self, store: Store) -> None:
        self._store, self._records = store, store.records()
        files = {file: record for record in self._records for file in record.files.items()}
        self._current = {file for file in files if fingerprint(store.at(file[0])) == file[1]}
        self.current = sum(store.at(path).stat().st_size for path, _ in self._current)
        owners = {store.kept(*file): _owner(file[0]) for file in files}
        needed = {store.kept(*file) for file in self._current}
        self._spare = [file for file in store.folder.glob("[fw]*/*") if file not in needed]
        self.earlier: Counter[str] = Counter()  # bytes, by what they belong to
        for file in self._spare:
            self.earlier[owners.get(file, "unfinished jobs")] += file.stat().st_size

    def free(self) -> None:
        folder = self._store.folder
        for file in self._spare:
            file.unlink()
        kept = list(filter(self._in_use, self._records))
        names, reads = {record.name for record in kept}, {record.reads for record in kept}
        for record in (record for record in self._records if record.name not in names):
            (folder / "records" / record.name).unlink(missing_ok=True)
            with suppress(OSError):  # another record has the same key
                (folder / "records" / record.key).rmdir()
        for file in (file for file in folder.glob("reads/*") if file.name not in reads):
            file.unlink()

    def _in_use(self, record: Record) -> bool:
        """The files in `previous/` need their records too, to be known as synthtrial's."""
        return any(
            (path, content) in self._current
            or fingerprint(self._store.at(in_previous(path))) == content
            for path, content in record.files.items()
        )


def _owner(path: str) -> str:
    _, top, *below = Path(path).parts
    return {"datasets": f'dataset "{"".join(below[:1])}"', "reuse": "the reuse experiment"}.get(
        top, "study-wide files"
    )
