"""The cause of each failed job, kept on disk so that a cluster's jobs can report theirs too."""

from contextlib import suppress
from pathlib import Path

from synthtrial.workflow.hashes import digest
from synthtrial.workflow.locks import STATE
from synthtrial.workflow.steps import Step

_FOLDER = STATE / "failures"


class Failures:
    def __init__(self) -> None:
        self._unrecorded: set[str] = set()

    def add(self, step: Step, cause: str, log: Path) -> str:
        message = _describe(step, cause)
        self._unrecorded.add(message)
        with suppress(OSError):  # the disk may be full
            with log.open("a") as file:
                print(message, file=file)
            _FOLDER.mkdir(exist_ok=True)
            (_FOLDER / digest(log)).write_text(message)
            self._unrecorded.discard(message)
        return message

    def remove(self, log: Path) -> None:
        (_FOLDER / digest(log)).unlink(missing_ok=True)

    def clear(self) -> None:
        for file in _FOLDER.glob("*"):
            file.unlink()

    def causes(self) -> list[str]:
        return sorted({file.read_text() for file in _FOLDER.glob("*")} - {""} | self._unrecorded)


def _describe(step: Step, cause: str) -> str:
    """Name what failed, but not its block, so that the blocks of one failure share a line."""
    dataset = step.wildcards.get("dataset")
    subjects = [f'dataset "{dataset}"' if dataset else f"rule {step.stage}"]
    if step.own:
        kind = "classifier" if "classifier" in step.wildcards else "generator"
        subjects.append(f'{kind} "{step.own.name}"')
    unnamed = [subject for subject in subjects if subject not in cause]
    return ": ".join(filter(None, [", ".join(unnamed), cause]))
