"""Train a classifier on some arms in each trial of a block, and predict its holdout."""

from collections.abc import Iterator

from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_generated, read_summary
from synthtrial.results.trial_files import read_splits, write_predictions
from synthtrial.study.trial import Arms, Trial
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_blocks import block_trials
from synthtrial.workflow.trial_tasks import Train


def main(job: Job[Train]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    classifier, balanced = config.classifier, config.class_weight == "balanced"

    def trials() -> Iterator[Trial]:
        for split in read_splits(job.input["splits"]):
            yield Trial(dataset, split, config.seed, config.real_fraction, balanced)

    def predictions() -> Iterator[Arms]:
        if config.arms == ["control"]:
            yield from (trial.train_control(classifier, config.per_class) for trial in trials())
        elif "generated" not in job.input:
            yield from (trial.train(classifier, config.arms, None) for trial in trials())
        elif not read_summary(job.input["generation"]).failure:
            generated = read_generated(job.input["generated"], block_trials(config.block))
            for trial, rows in zip(trials(), generated, strict=True):
                yield trial.train(classifier, config.arms, rows)

    provenance = stamped(job.provenance, job.input["dataset"]) | {"classes": dataset.classes}
    write_predictions(job.output["predictions"], predictions(), dataset.labels, provenance)
    if "curve" in job.output:
        curve = (trial.train_curve(classifier) for trial in trials()) if config.curve else ()
        write_predictions(job.output["curve"], curve, dataset.labels, provenance)
