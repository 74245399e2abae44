"""Score every setting's stored predictions on one dataset, and pair the arms."""

from collections.abc import Iterator

from synthtrial.base.files import read_json
from synthtrial.config.arms import Fit, Scope
from synthtrial.inference.predictions import Predictions
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.generated_files import read_summary
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_arms, read_splits
from synthtrial.study.scoring_tables import score_tables
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Differences


def main(job: Job[Differences]) -> None:
    dataset, design = read_dataset(job.input["dataset"]), job.config.design
    blocks = len(job.input["splits"])

    def blocks_of(name: str, place: int) -> tuple[str, ...]:
        return tuple(job.input.get(name, [])[place * blocks : (place + 1) * blocks])

    sources = design.sources()
    summaries = {s: read_summary(*blocks_of("generation", at)) for at, s in enumerate(sources)}
    fidelity = {
        source: read_json(path)["fidelity"]
        for source, path in zip(sources, job.input["fidelity"], strict=True)
    }
    # For each scope, each series of blocks and a setting that it serves.
    series: dict[Scope, dict[tuple[str, ...], tuple[str, str]]] = {s: {} for s in design.scopes()}
    for place, setting in enumerate(design.settings()):
        own = ["predictions"] * (not summaries[setting.source].failure)
        for name in (*own, "real", "curve", "control"):
            if paths := blocks_of(name, place):
                series[setting.scope][paths] = setting[:2]

    def trials(scope: Scope) -> Iterator[dict[Fit, Predictions]]:
        for arms in zip(*map(read_arms, series[scope]), strict=True):
            yield {
                Fit.of(arm, *source): made
                for own, source in zip(arms, series[scope].values(), strict=True)
                for arm, made in own.items()
            }

    holdouts = (split.holdout for path in job.input["splits"] for split in read_splits(path))
    predictions = {scope: trials(scope) for scope in series}
    tables = score_tables(
        dataset, design, predictions, summaries, fidelity, holdouts, job.config.positive
    )
    for name, table in tables.items():
        write_table(job.output[name], table, stamped(job.provenance, job.input["dataset"]))
