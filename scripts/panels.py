"""Draw one dataset's own figures, as a piece of the report's HTML."""

from synthtrial.base.files import write_text
from synthtrial.report.page.panels import dataset_panels
from synthtrial.results.table_files import read_table
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Panels


def main(job: Job[Panels]) -> None:
    views = map(read_table, job.input.pop("projections"))
    projections = dict(zip(job.config.generators, views, strict=True))
    tables = {name: read_table(path) for name, path in job.input.items()}
    write_text(job.output["panels"], dataset_panels(tables, projections, job.config.setting))
