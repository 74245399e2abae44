"""Draw one page of one of the main figures, as PDF and SVG."""

from pkgutil import resolve_name

from synthtrial.base.files import atomic
from synthtrial.config.catalog.figures import FIGURES
from synthtrial.report.text.phrases import deciding
from synthtrial.results.table_files import read_table
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Figure


def main(job: Job[Figure]) -> None:
    config = job.config
    rows = deciding(read_table(job.input["table"]).to_dict("records"))
    if config.datasets is not None:
        rows = [row for row in rows if row["dataset"] in config.datasets]
    page = {"page": slice(*config.page)} if config.page else {}
    figure = resolve_name(FIGURES[config.kind].target)(rows, **config.arguments, **page)
    for kind, path in job.output.items():
        with atomic(path) as partial:
            partial.write_bytes(figure.render(kind))
