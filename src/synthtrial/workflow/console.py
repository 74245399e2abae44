"""Keep the terminal to progress and causes. Snakemake's log file still gets every record."""

import logging
import time

_JOB_CHATTER = {"job_info", "job_started", "job_finished", "job_error"}
_SCHEDULER_CHATTER = (
    "Select jobs to execute",
    "Removing temporary output",
    "Exiting because a job",
)


class JobFailedError(Exception):
    """A failure whose cause is told in one line at the end of the run."""


class Calm(logging.Filter):
    def __init__(self, local: bool) -> None:
        super().__init__()
        self._hidden = _JOB_CHATTER if local else _JOB_CHATTER - {"job_error"}
        self._started = self._shown = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = getattr(record, "event", None), str(record.msg)
        if event == "progress":
            now = time.monotonic()
            due = now - self._shown > max(0.5, (now - self._started) / 20)
            self._shown = now if due else self._shown
            return due or vars(record).get("done") == vars(record).get("total")
        blank = event is None and not message.strip()
        chatter = blank or event in self._hidden or message.startswith(_SCHEDULER_CHATTER)
        return not (chatter or JobFailedError.__name__ in message)
