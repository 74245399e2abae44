"""Join the repeats. The first is the experiment's table, and all give the false-alarm rates."""

from synthtrial.base.files import write_text
from synthtrial.report.text.reuse_summary import reuse_summary
from synthtrial.results.table_files import read_table, write_table
from synthtrial.reuse.rates import false_alarm_rates
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import ReuseTables


def main(job: Job[ReuseTables]) -> None:
    runs = read_table(*job.input["blocks"])
    attempts = runs[runs["repeat"] == 0].drop(columns="repeat")
    rates = false_alarm_rates(runs, job.config.alpha)
    provenance = job.provenance | {"config": vars(job.config) | {"reuse": vars(job.config.reuse)}}
    for name, table in {"attempts": attempts, "runs": runs, "rates": rates}.items():
        write_table(job.output[name], table, provenance)
    write_text(job.output["summary"], reuse_summary(attempts, rates) + "\n")
