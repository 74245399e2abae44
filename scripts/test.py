"""Test every comparison on one dataset, before any adjustment."""

from synthtrial.base.files import read_json
from synthtrial.results.table_files import read_provenance, read_table, write_table
from synthtrial.study.analysis import tested_tables
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Tests


def main(job: Job[Tests]) -> None:
    facts = read_json(job.input.pop("description"))
    scores = {name: read_table(path) for name, path in job.input.items()}
    provenance = read_provenance(job.input["evidence"]) | job.provenance
    for name, table in tested_tables(job.config.dataset, facts, scores, job.config.design).items():
        write_table(job.output[name], table, provenance)
