"""Draw one page of one of the main figures, as PDF and SVG."""

from synthtrial.base.files import atomic
from synthtrial.report.figures.correction import correction_figure
from synthtrial.report.figures.curves import curves_figure
from synthtrial.report.figures.forest import forest_figure
from synthtrial.results.table_files import read_table
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    config, alpha = job.config, job.config["alpha"]
    rows = read_table(job.input["comparisons"]).to_dict("records")
    if config["kind"] == "forest":
        figure = forest_figure(rows, alpha, config["margin"], slice(*config["page"]))
    elif config["kind"] == "correction":
        figure = correction_figure(rows, alpha, config["correction"])
    else:
        drawn = [row for row in rows if row["dataset"] in config["datasets"]]
        figure = curves_figure(drawn, config["amount"], alpha, slice(*config["page"]))
    for kind, path in job.output.items():
        with atomic(path) as partial:
            partial.write_bytes(figure.render(kind))
