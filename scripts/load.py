"""Read and check one dataset."""

from synthtrial.base.files import write_json
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.describe import describe
from synthtrial.datasets.encoding import encoded_width
from synthtrial.datasets.load import load_dataset
from synthtrial.results.dataset_files import data_hash, write_dataset
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    dataset = load_dataset(job.config["dataset"], DatasetConfig(**job.config["keys"]))
    provenance = job.provenance | {"data_hashes": {dataset.name: data_hash(dataset)}}
    write_dataset(job.output["dataset"], dataset, provenance)
    description = describe(dataset) | {"encoded_features": encoded_width(dataset)}
    write_json(job.output["description"], description | provenance)
