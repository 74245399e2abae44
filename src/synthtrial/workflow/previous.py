"""Move outdated study-wide results aside, so that a failed run leaves none looking current."""

import re
from pathlib import Path

from synthtrial.base.files import write_text
from synthtrial.workflow.paths import PAPER_FILES, STUDY_WIDE


def retire_outdated(results: Path, key: str) -> bool:
    """Move the study-wide files to `previous/` unless they belong to `key`. Say if any moved."""
    marker, previous = results / ".study", results / "previous"
    if marker.exists() and marker.read_text() == key:
        return False
    moving = results / ".moving"  # tells a move that was cut short from a new one
    if (outdated := _ours(results)) and not moving.exists():
        for older in _ours(previous):
            older.unlink()
        moving.touch()
    for path in outdated:
        target = previous / path.relative_to(results)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
    moving.unlink(missing_ok=True)
    write_text(marker, key)
    return bool(outdated)


def _ours(folder: Path) -> list[Path]:
    """The study-wide files that synthtrial writes. Users keep their own beside them."""
    paper = [path for path in folder.glob("paper/*") if re.fullmatch(PAPER_FILES, path.name)]
    return [path for path in (*(folder / name for name in STUDY_WIDE), *paper) if path.is_file()]
