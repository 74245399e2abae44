"""Place some real and generated rows of the first trial in two dimensions."""

from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_generated
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_splits
from synthtrial.study.projection import project
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import OneTrial


def main(job: Job[OneTrial]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    split = next(read_splits(job.input["splits"]))
    (generated,) = read_generated(job.input["generated"], [split.trial])
    points = project(dataset, split, config.real_fraction, generated, config.seed)
    write_table(job.output["projection"], points, stamped(job.provenance, job.input["dataset"]))
