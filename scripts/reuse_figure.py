"""Draw the reuse experiment's false-alarm rates."""

from synthtrial.base.files import atomic
from synthtrial.report.figures.false_alarms import reuse_figure
from synthtrial.results.table_files import read_table
from synthtrial.workflow.job import Job


def main(job: Job[None]) -> None:
    figure = reuse_figure(read_table(job.input["rates"]))
    for kind, path in job.output.items():
        with atomic(path) as partial:
            partial.write_bytes(figure.render(kind))
