"""Read and check one dataset."""

from synthtrial.base.files import write_json
from synthtrial.datasets.describe import describe
from synthtrial.datasets.encoding import encoded_width
from synthtrial.datasets.load import load_dataset
from synthtrial.results.dataset_files import data_hash, trial_hash, write_dataset
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_tasks import Load


def main(job: Job[Load]) -> None:
    dataset = load_dataset(job.config.dataset, job.config.keys, job.config.holdout)
    provenance = job.provenance | {"data_hashes": {dataset.name: data_hash(dataset)}}
    write_dataset(job.output["dataset"], dataset, provenance)
    description = describe(dataset)
    description |= {"encoded_features": encoded_width(dataset), "trial_hash": trial_hash(dataset)}
    write_json(job.output["description"], description | provenance)
