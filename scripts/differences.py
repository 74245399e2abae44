"""Score every setting's stored predictions on one dataset, and pair the arms."""

from collections.abc import Iterator

from synthtrial.base.files import read_json
from synthtrial.config.arms import Setting
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_arms
from synthtrial.study.analysis import score_tables
from synthtrial.study.notes import GenerationSummary, Source
from synthtrial.study.tally import Tally
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Differences


def main(job: Job[Differences]) -> None:
    dataset = read_dataset(job.input["dataset"])
    settings = job.config.settings
    blocks = len(job.input["predictions"]) // len(settings)
    summaries: dict[Source, GenerationSummary] = {}

    def tallies() -> Iterator[tuple[Setting, Tally]]:
        for place, setting in enumerate(settings):
            own = slice(place * blocks, (place + 1) * blocks)
            tally = Tally(dataset, job.config.metric)
            for arms in read_arms(job.input["predictions"][own], job.input.get("real", [])[own]):
                tally.add(arms)
            summaries[setting[:3]] = summary = GenerationSummary()
            for path in job.input["generation"][own]:
                summary.add(GenerationSummary(**read_json(path)["summary"]))
            yield setting, tally

    holdouts = (next(iter(a.values())).rows for a in read_arms(job.input["predictions"][:blocks]))
    frames = score_tables(dataset, tallies(), summaries, holdouts, job.config.ranked_by_svm)
    for name, frame in frames.items():
        write_table(job.output[name], frame, stamped(job.provenance, job.input["dataset"]))
