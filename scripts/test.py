"""Test every comparison on one dataset, before any adjustment."""

from synthtrial.config.design import Setting
from synthtrial.inference.comparing import null_distributions
from synthtrial.results.table_files import read_provenance, read_table, write_table
from synthtrial.study.analysis import setting_tests, stack, unstack
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    config, metric = job.config, job.config["metric"]
    stacked = {name: read_table(path) for name, path in job.input.items()}
    tables = unstack(stacked, [Setting(*values) for values in config["settings"]])
    provenance = read_provenance(job.input["trials"]) | job.provenance
    tests = {
        s: setting_tests(t, metric, config["alpha"], config["margin"]) for s, t in tables.items()
    }
    nulls = {s: null_distributions(t, metric=metric) for s, t in tables.items()}
    write_table(job.output["tests"], stack(config["dataset"], tests), provenance)
    write_table(job.output["nulls"], stack(config["dataset"], nulls), provenance)
