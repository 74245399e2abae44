"""Test every comparison on one dataset, before any adjustment."""

from synthtrial.results.table_files import read_provenance, read_table, write_table
from synthtrial.study.analysis import tested_tables
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Tests


def main(job: Job[Tests]) -> None:
    config, settings = job.config, job.config.settings
    scores = {name: read_table(path) for name, path in job.input.items()}
    tables = tested_tables(
        config.dataset, scores, settings, config.metric, config.alpha, config.margin
    )
    for name, table in tables.items():
        write_table(job.output[name], table, read_provenance(job.input["trials"]) | job.provenance)
