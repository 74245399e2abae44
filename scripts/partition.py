"""Split a dataset's rows for each trial of a block."""

from synthtrial.datasets.splits import partition
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.trial_files import write_splits
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_blocks import block_trials
from synthtrial.workflow.trial_tasks import Partition


def main(job: Job[Partition]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    trials = block_trials(config.block)
    splits = (partition(dataset, config.seed, trial, config.holdout) for trial in trials)
    write_splits(job.output["splits"], splits, stamped(job.provenance, job.input["dataset"]))
