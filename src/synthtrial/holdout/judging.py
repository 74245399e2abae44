"""Judge finished synthetic tables: a study of one trial, with its rows and its holdout given.

The tables were made from the training rows as they are, so any new split would leak.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.base.wording import counted
from synthtrial.classifiers.choosing import check_probabilities
from synthtrial.config.arms import QUESTIONS, Source
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.config.components import GeneratorConfig
from synthtrial.config.design import Design
from synthtrial.datasets.describe import describe
from synthtrial.datasets.splits import partition
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.copies import count_copies
from synthtrial.generators.generated import Generation
from synthtrial.holdout.exact_tests import with_exact_tests
from synthtrial.holdout.given_tables import Given, GivenDesign
from synthtrial.holdout.leak_check import Leak, LeakCheck
from synthtrial.study.adjusting import adjust
from synthtrial.study.analysis import tested_tables
from synthtrial.study.answers import decide
from synthtrial.study.fidelity.measuring import Fidelity, measure_fidelity
from synthtrial.study.running import Run
from synthtrial.study.scoring_tables import Tables

NO_HOLDOUT = (
    "there is no honest verdict without a holdout. The generator has seen every real row, so a "
    "classifier that is scored on any of them would look better than it is. To get one, set a "
    "fifth of the real rows aside, have the table made again from the rest, and give those rows "
    "as the holdout. New real rows serve too."
)


@dataclass(frozen=True)
class Judgement:
    design: Design  # resolved
    tables: Tables
    fidelity: dict[Source, Fidelity]
    leaks: dict[str, Leak]


def judge(
    given: Given, design: Design, classifiers: Mapping[str, Any], positive: str | None
) -> Judgement:
    check_probabilities(design.probability_metric, classifiers)
    dataset, names = given.scored, list(given.tables)
    keys: dict[str, Any] = {"trials": 1, "correction": "holm"}
    keys["generators"] = tuple(GeneratorConfig(name=name, use=f"table:{name}") for name in names)
    keys["per_class"] = tuple(map(given.amount, names))
    design = GivenDesign.model_construct(**vars(design) | keys)
    own = design.resolved(dataset.class_sizes.tolist())
    with one_thread():
        run, leaks = _run(given, own, classifiers)
        tables = run.scores(dataset, design, positive)
        tables |= tested_tables(dataset.name, describe(dataset), tables, own)

    (fits,) = next(iter(run.trials.values()))
    right = {fit: made.predicted == dataset.labels[made.rows] for fit, made in fits.items()}
    tests = with_exact_tests(tables["tests"], right, own.alpha, own.margin, dataset.groups is None)
    comparisons = adjust(tests, alpha=own.alpha, correction="holm", one_family=True)
    bounds = _no_surer_than(comparisons, tables["bounds"])
    tables |= {
        "comparisons": comparisons,
        "answers": decide(bounds, alpha=own.alpha, correction="holm", margin=own.margin),
        "across": pd.DataFrame(),
        "notes": _notes(tables["notes"], given, leaks),
    }
    return Judgement(own, tables, run.fidelity, leaks)


def fidelity_alone(given: Given, design: Design) -> dict[str, Fidelity]:
    """Without a holdout, some training rows stand in for one."""
    dataset = given.trained
    split = partition(dataset, design.seed, 0, design.holdout)
    training = TrainingRows(dataset, np.sort(split.train))
    return {
        name: measure_fidelity(training, split.holdout, rows, design.seed)
        for name, rows in given.tables.items()
    }


def _run(
    given: Given, design: Design, classifiers: Mapping[str, Any]
) -> tuple[Run, dict[str, Leak]]:
    dataset = given.trained
    split = partition(dataset, design.seed, 0, design.holdout)
    training = TrainingRows(dataset, np.sort(split.train))
    check = LeakCheck(training, dataset.values[split.holdout])
    leaks = {name: check.of(rows.values) for name, rows in given.tables.items()}
    if all(leak.is_shown for leak in leaks.values()):
        raise UserError(" ".join(_refusal(name, leak) for name, leak in leaks.items()))

    made = {
        name: Generation(rows, len(rows.labels), count_copies(rows.values, training.values))
        for name, rows in given.tables.items()
    }
    run = Run(dataset, design, made, classifiers)
    for (name, _, _), summary in run.summaries.items():
        summary.failure = _refusal(name, leaks[name]) * leaks[name].is_shown
    run.run([0])
    # No arm gives a class that only the holdout has any chance.
    if unseen := len(given.scored.classes) - len(dataset.classes):
        for (fits,) in run.trials.values():
            for fit, own in fits.items():
                least = min(own.scores.min(), 0)
                fits[fit] = replace(
                    own, scores=np.pad(own.scores, ((0, 0), (0, unseen)), constant_values=least)
                )
    return run, leaks


def _refusal(name: str, leak: Leak) -> str:
    return (
        f'"{name}" has seen the holdout. For {leak.found:,} of the '
        f"{counted(leak.examined, 'holdout row')} examined, it has a row that is over "
        f"{1 / leak.ratio:,.0f} times nearer than to any other real row, and chance explains about "
        f"{leak.by_chance:.1f}. Make it again from the training table alone."
    )


def _no_surer_than(comparisons: pd.DataFrame, bounds: pd.DataFrame) -> pd.DataFrame:
    """Bounds hold their comparisons' intervals, and a yes needs its own table's adjusted test."""
    rows = bounds.to_dict("records")
    for row in rows:
        name, sign = f"{QUESTIONS[row['question']]}-real", METRICS[row["metric"]].sign
        own = comparisons.query("decides and verdict != 'failed'")
        own = own[own["comparison"] == name].set_index("generator")
        if row["generator"]:
            ends = sign * own[["ci_low", "ci_high"]]
            test = "q_population" if row["question"] == "add" else "q_no_worse"
            row["p_value"] = max(row["p_value"], own.at[row["generator"], test])
            row["low"] = min(row["low"], ends.loc[row["generator"]].min())
            row["high"] = max(row["high"], ends.max(axis=None))
    return pd.DataFrame(rows, columns=bounds.columns)


def _notes(of_study: pd.DataFrame, given: Given, leaks: Mapping[str, Leak]) -> pd.DataFrame:
    own = [("failed", _refusal(name, leak)) for name, leak in leaks.items() if leak.is_shown]
    own += [("reading", note) for note in given.notes]
    rows = [(given.scored.name, *note) for note in own]
    kept = of_study[~of_study["kind"].isin(["failed", "one_holdout"])]
    return pd.concat(
        [pd.DataFrame(rows, columns=kept.columns, dtype="str"), kept], ignore_index=True
    )
