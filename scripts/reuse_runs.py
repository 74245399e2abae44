"""Run the reuse experiment once for each repeat of a block."""

from synthtrial.results.table_files import write_table
from synthtrial.reuse.experiment import run_repeats
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_blocks import block_trials
from synthtrial.workflow.trial_tasks import ReuseRuns


def main(job: Job[ReuseRuns]) -> None:
    config, repeats = job.config.reuse, block_trials(job.config.block)
    runs = run_repeats(config, job.config.seed, repeats)
    write_table(job.output["runs"], runs, job.provenance)
