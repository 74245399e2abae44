"""Measure how like the real rows the first trial's generated rows are, and project both."""

import pandas as pd

from synthtrial.base.files import write_json
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_generated, read_summary
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_splits
from synthtrial.study.fidelity.measuring import measure_fidelity
from synthtrial.study.projection import project
from synthtrial.study.trial import Trial
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_tasks import OneTrial


def main(job: Job[OneTrial]) -> None:
    dataset, config = read_dataset(job.input["dataset"]), job.config
    row, shares, points = {}, pd.DataFrame(), pd.DataFrame()
    if not read_summary(job.input["generation"]).failure:
        split = next(read_splits(job.input["splits"]))
        (generated,) = read_generated(job.input["generated"], [split.trial])
        training = Trial(dataset, split, config.seed, config.real_fraction).training
        measured = measure_fidelity(training, split.holdout, generated, config.seed)
        row, shares = measured.row(), measured.shares
        points = project(training, generated, config.seed)
    provenance = stamped(job.provenance, job.input["dataset"])
    write_json(job.output["fidelity"], {"fidelity": row})
    write_table(job.output["shares"], shares, provenance)
    write_table(job.output["projection"], points, provenance)
