"""Fit and sample a generator in each trial of a block."""

from collections.abc import Iterator
from pathlib import Path

from synthtrial.generators.generated import Generated, GenerationSummary
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import write_generated, write_summary
from synthtrial.results.trial_files import read_splits
from synthtrial.study.capacity import check_disk, check_memory, generated_bytes
from synthtrial.study.trial import Trial
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_tasks import Generate


def main(job: Job[Generate]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    provenance = stamped(job.provenance, job.input["dataset"])
    if config.failure:
        write_generated(job.output["generated"], [], provenance)
        write_summary(job.output["generation"], GenerationSummary(failure=config.failure))
        return

    generator = config.generator
    per_class, compact = config.per_class, generator.has("compact")
    check_memory(dataset, per_class, in_span=config.stays_compact)
    share = config.real_fraction * (1 - config.holdout)
    needed = config.kept_trials * generated_bytes(dataset, per_class, compact, share)
    folder = Path(job.input["dataset"]).parent
    own = folder / "generated" / generator.name / per_class / str(config.real_fraction)
    check_disk(own if own.is_dir() else folder, needed)
    summary = GenerationSummary()

    def trials() -> Iterator[tuple[int, Generated]]:
        for split in read_splits(job.input["splits"]):
            trial = Trial(dataset, split, config.seed, config.real_fraction)
            generation = trial.generate(generator, per_class)
            summary.add(generation)
            yield split.trial, generation.rows

    write_generated(job.output["generated"], trials(), provenance)
    write_summary(job.output["generation"], summary)
