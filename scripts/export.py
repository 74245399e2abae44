"""Write one trial's generated rows in full."""

from synthtrial.base.errors import UserError
from synthtrial.datasets.frames import to_frame
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_generated, read_summary
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_splits
from synthtrial.study.trial import Trial
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_tasks import OneTrial


def main(job: Job[OneTrial]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    if failure := read_summary(job.input["generation"]).failure:
        raise UserError(f"there are no rows, since the generator failed: {failure}")
    (split,) = (own for own in read_splits(job.input["splits"]) if own.trial == config.trial)
    (generated,) = read_generated(job.input["generated"], [split.trial])
    trial = Trial(dataset, split, config.seed, config.real_fraction)
    rows = generated.in_full(trial.training)
    frame = to_frame(rows.values, dataset.columns, dataset.categories)
    frame[dataset.label_name] = [dataset.classes[label] for label in rows.labels]
    write_table(job.output["rows"], frame, stamped(job.provenance, job.input["dataset"]))
