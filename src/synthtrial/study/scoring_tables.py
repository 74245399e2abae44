"""One dataset's predictions as tables of scores. The workflow and `compare` share this step."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Ints
from synthtrial.config.arms import ARMS, SETTING, Fit, Scope, Setting, Source
from synthtrial.config.design import Design
from synthtrial.datasets.dataset import Dataset
from synthtrial.generators.generated import GenerationSummary
from synthtrial.inference.predictions import Predictions
from synthtrial.study.comparing import comparisons_of, trial_differences
from synthtrial.study.fidelity.measuring import FIDELITY
from synthtrial.study.notes import dataset_notes, generation_table
from synthtrial.study.positive import positive_class
from synthtrial.study.scoped import Scoped
from synthtrial.study.tally import Tally

Tables = dict[str, pd.DataFrame]
Columns = Mapping[str, Any]


def score_tables(
    dataset: Dataset,
    design: Design,
    predictions: Mapping[Scope, Iterable[Mapping[Fit, Predictions]]],
    summaries: Mapping[Source, GenerationSummary],
    fidelity: Mapping[Source, Mapping[str, Any]],
    holdouts: Iterable[Ints],
    positive: str | None,
) -> Tables:
    """The tables "trials", "differences", "recalls", "evidence", "generation", "fidelity", "notes".

    `design` is as the user gave it. `predictions` has each trial's fits, but for those that failed.
    """
    own = design.resolved(dataset.class_sizes.tolist())
    label = positive_class(dataset.classes, dataset.class_sizes, positive)
    parts: dict[str, dict[Setting, Columns]] = {"trials": {}, "differences": {}, "recalls": {}}
    evidence = []
    for (classifier, share), trials in predictions.items():
        tally = Tally(dataset, own.metric, label)
        for fits in trials:
            tally.add(fits)
        if not tally.fits:
            continue
        by_metric = tally.evidence()
        by_trial = tally.columns(by_metric)
        means = [by_trial[key].mean(axis=0) for key in ("n_train", "balanced_accuracy")]
        n_holdout = by_trial["n_holdout"].mean()
        scopes = [
            Scoped(classifier, share, tally.fits, of, means[0], means[1], n_holdout)
            for of in by_metric.values()
        ]
        evidence += [record for scope in scopes for record in scope.records()]
        for setting in own.settings():
            if setting.scope == (classifier, share) and not summaries[setting.source].failure:
                for name, columns in _of_setting(tally, by_trial, scopes, own, setting).items():
                    parts[name][setting] = columns
    in_order = {name: {s: of[s] for s in own.settings() if s in of} for name, of in parts.items()}
    return {name: stack(dataset.name, of) for name, of in in_order.items()} | {
        "evidence": pd.DataFrame(evidence),
        "generation": generation_table(dataset.name, summaries),
        "fidelity": pd.DataFrame(
            [
                {
                    "dataset": dataset.name,
                    **dict(zip(SETTING, source, strict=False)),
                    **fidelity[source],
                }
                for source, made in summaries.items()
                if source in fidelity and not made.failure
            ],
            columns=["dataset", *SETTING[:3], *FIDELITY],
        ),
        "notes": dataset_notes(dataset, design, holdouts, summaries, label),
    }


def stack(name: str, parts: Mapping[Setting, Columns]) -> pd.DataFrame:
    """One table of every setting's rows, led by the dataset and the setting."""
    if not parts:
        return pd.DataFrame(columns=["dataset", *SETTING])
    keys = list(next(iter(parts.values())))
    sizes = [len(columns[keys[0]]) for columns in parts.values()]
    leading = zip(
        ("dataset", *SETTING), zip(*((name, *s) for s in parts), strict=True), strict=True
    )
    return pd.DataFrame(
        {key: np.repeat(values, sizes) for key, values in leading}
        | {key: np.concatenate([columns[key] for columns in parts.values()]) for key in keys}
    )


def _of_setting(
    tally: Tally, by_trial: Columns, scopes: list[Scoped], design: Design, setting: Setting
) -> dict[str, Columns]:
    names = comparisons_of(design, setting.per_class)
    arms = [arm for arm in ARMS if arm in design.trained_arms(setting.per_class)]
    places = [scopes[0].places[Fit.of(arm, *setting[:2])] for arm in arms]
    trials = {name: column[:, places].ravel() for name, column in by_trial.items()}
    numbers, pairs = by_trial["trial"][:, 0], [(setting, name) for name in names]
    differences = np.array([trial_differences(scope, pairs).T for scope in scopes])
    return {
        "trials": {"trial": trials.pop("trial"), "arm": arms * len(numbers), **trials},
        "differences": {
            "trial": np.tile(numbers.repeat(len(names)), len(scopes)),
            "comparison": names * (len(numbers) * len(scopes)),
            "difference": differences.ravel(),
            "metric": np.repeat(design.metric, differences[0].size),
        },
        "recalls": {"arm": np.repeat(arms, tally.classes), **tally.recalls(places)},
    }
