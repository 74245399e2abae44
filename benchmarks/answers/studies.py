"""Run a case's sweeps on one fresh dataset, through the product's own steps."""

from typing import Any

from benchmarks.answers.cases import Case
from benchmarks.calibration.models import CLASSIFIERS
from benchmarks.calibration.simulate import draw_dataset
from synthtrial.datasets.describe import describe
from synthtrial.study.analysis import tested_tables
from synthtrial.study.answers import decide
from synthtrial.study.running import Run
from synthtrial.study.scoring_tables import Tables, score_tables


def study(case: Case, number: int, rows: int, sweeps: Any) -> dict[int, Tables]:
    """The tables "answers", "ranking" and "curve", by the number of settings."""
    dataset = draw_dataset(f"{case.name}, {rows} rows #{number}", case.draw, rows)
    sizes = dataset.class_sizes.tolist()
    whole = case.design(*sweeps[-1]).resolved(sizes)
    generators = {entry.name: entry for entry in whole.generators}
    run = Run(dataset, whole, generators, {"svm": CLASSIFIERS[case.classifier]})
    run.run(range(whole.trial_count))
    found = {}
    for sweep in sweeps:
        design = case.design(*sweep).resolved(sizes)
        kept = {source[:2] for source in design.sources()}
        kept |= {("", ""), *(("", amount) for _, amount in kept)}
        predictions = {
            scope: [{fit: made for fit, made in fits.items() if fit[1:] in kept} for fits in trials]
            for scope, trials in run.predictions().items()
        }
        summaries = {source: run.summaries[source] for source in design.sources()}
        scores = score_tables(
            dataset, design, predictions, summaries, {}, [dataset.labels[:1]], None
        )
        tables = tested_tables("", describe(dataset), scores, design)
        levels = design.model_dump(include={"alpha", "correction", "margin"})
        found[len(design.sources())] = {
            "answers": decide(tables["bounds"], **levels),
            **{name: tables[name] for name in ("ranking", "curve")},
        }
    return found
