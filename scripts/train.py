"""Train a classifier on the arms of each trial of a block, and predict its holdout."""

from itertools import repeat

from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_generated
from synthtrial.results.trial_files import read_splits, write_predictions
from synthtrial.study.trial import Trial
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_blocks import block_trials
from synthtrial.workflow.trial_tasks import Train


def main(job: Job[Train]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    classifier, path = config.classifier, job.input.get("generated")
    generated = read_generated(path, block_trials(config.block)) if path else repeat(None)
    predictions = (
        Trial(dataset, split, config.seed, config.real_fraction).train(
            classifier, config.arms, rows
        )
        for split, rows in zip(read_splits(job.input["splits"]), generated, strict=False)
    )
    provenance = stamped(job.provenance, job.input["dataset"]) | {"classes": dataset.classes}
    write_predictions(job.output["predictions"], predictions, dataset.labels, provenance)
