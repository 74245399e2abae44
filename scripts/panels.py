"""Draw one dataset's own figures, as a piece of the report's HTML."""

from functools import cache

from synthtrial.base.files import write_text
from synthtrial.report.page.panels import dataset_panels
from synthtrial.results.table_files import read_table
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Panels


def main(job: Job[Panels]) -> None:
    files = {
        name: dict(zip(job.config.sources, job.input.pop(name), strict=True))
        for name in ("shares", "projection")
    }
    tables = {name: read_table(path) for name, path in job.input.items()}
    of_source = cache(lambda name, source: read_table(files[name][source]))
    write_text(job.output["panels"], dataset_panels(tables, of_source))
