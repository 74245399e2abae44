"""Keep the terminal to progress and causes. Snakemake's log file still gets every record."""

import logging

from synthtrial.workflow.progress import Progress

_BANNER = {"workflow_started", "resources_info"}
_OPENING = ("Building DAG", "Using shell", "Assuming unrestricted")
_JOB_CHATTER = {"run_info", "job_info", "job_started", "job_finished", "job_error"}
_SCHEDULER_CHATTER = (
    *("Select jobs to execute", "Removing temporary output", "Exiting because a job"),
    "Elapsed time",
)


class JobFailedError(Exception):
    """A failure whose cause is told in one line at the end of the run."""


class Calm(logging.Filter):
    """In a dry run the jobs are the result, so only the banner is hidden."""

    def __init__(self, executes: bool) -> None:
        super().__init__()
        self._executes, self.progress = executes, Progress()
        self.hidden = _BANNER | _JOB_CHATTER if executes else _BANNER

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = getattr(record, "event", None), str(record.msg)
        if event in self.hidden or message.startswith(_OPENING):
            return False
        if not self._executes:
            return True
        if event == "progress":
            self.progress.show(vars(record).get("done", 0), vars(record).get("total", 1))
            return False
        blank = event is None and not message.strip()
        if blank or message.startswith(_SCHEDULER_CHATTER) or JobFailedError.__name__ in message:
            return False
        self.progress.clear()
        return True
