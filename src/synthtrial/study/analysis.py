"""From predictions to a study's tables, in three steps that the workflow and `compare` share."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Ints
from synthtrial.config.arms import Setting
from synthtrial.datasets.dataset import Dataset
from synthtrial.inference.across import across_datasets
from synthtrial.inference.adjust import adjust
from synthtrial.inference.comparing import null_distributions, run_tests
from synthtrial.inference.population import ranking_at_stake
from synthtrial.study.notes import (
    GenerationSummary,
    Source,
    dataset_notes,
    generation_table,
    is_rebalanced,
    repeated_datasets,
)
from synthtrial.study.tally import Tally

Tables = dict[str, pd.DataFrame]


def score_tables(
    dataset: Dataset,
    tallies: Iterable[tuple[Setting, Tally]],
    summaries: Mapping[Source, GenerationSummary],
    holdouts: Iterable[Ints],
    ranked_by_svm: Collection[str],
) -> Tables:
    """One dataset's "trials", "differences", "recalls", "evidence", "generation" and "notes"."""
    tables = {
        s: _setting_tables(dataset, s, tally, s.classifier in ranked_by_svm) for s, tally in tallies
    }
    frames = {
        name: stack(dataset.name, {setting: own[name] for setting, own in tables.items()})
        for name in next(iter(tables.values()))
    }
    frames["notes"] = dataset_notes(dataset, holdouts, summaries, [frames["evidence"]])
    return frames | {"generation": generation_table(dataset.name, summaries)}


def tested_tables(
    name: str, scores: Tables, settings: Sequence[Setting], metric: str, alpha: float, margin: float
) -> Tables:
    """One dataset's "tests" and "nulls"."""
    tables = unstack({key: scores[key] for key in ("trials", "differences", "evidence")}, settings)
    tests = {s: _setting_tests(own, metric, alpha, margin) for s, own in tables.items()}
    nulls = {s: null_distributions(own, metric=metric) for s, own in tables.items()}
    return {"tests": stack(name, tests), "nulls": stack(name, nulls)}


def adjusted_tables(
    joined: Tables, data_hashes: Mapping[str, str], alpha: float, margin: float, correction: str
) -> Tables:
    """The study's "comparisons", "across" and "notes", from the tables of all its datasets."""
    comparisons = adjust(joined["tests"], alpha=alpha, correction=correction, margin=margin)
    repeats = repeated_datasets(data_hashes)
    distinct = comparisons[~comparisons["dataset"].isin(repeats["dataset"])]
    return {
        "comparisons": comparisons,
        "across": across_datasets(distinct, alpha=alpha),
        "notes": pd.concat([joined["notes"], repeats], ignore_index=True),
    }


def _setting_tables(
    dataset: Dataset, setting: Setting, tally: Tally, ranked_by_svm: bool
) -> Tables:
    """`ranked_by_svm` says that the metric is roc_auc and the classifier the linear SVM."""
    tables = tally.tables()
    tables["evidence"]["ranking_at_stake"] = _at_stake(dataset, tables) if ranked_by_svm else 0.0
    tables["evidence"]["rebalanced"] = is_rebalanced(dataset, setting.per_class)
    return tables


def _at_stake(dataset: Dataset, tables: Tables) -> pd.Series | float:
    against_real = tables["evidence"]["comparison"].str.endswith("-real")
    if not against_real.any():
        return 0.0
    best_auc = tables["trials"].groupby("arm")["score"].mean().max()
    recalls = tables["recalls"].query("arm == 'real'")["recall"].to_numpy()
    return against_real * ranking_at_stake(best_auc, recalls, dataset.class_sizes)


def _setting_tests(tables: Tables, metric: str, alpha: float, margin: float) -> pd.DataFrame:
    tests = run_tests(tables, metric=metric, alpha=alpha, margin=margin)
    tests["rebalanced"] = tables["evidence"]["rebalanced"].to_numpy()
    return tests


def stack(name: str, frames: Mapping[Setting, pd.DataFrame]) -> pd.DataFrame:
    """One table of every setting's rows, led by the dataset and the setting."""
    sizes = [len(frame) for frame in frames.values()]
    keys = zip(*[(name, *setting) for setting in frames], strict=True)
    leading = pd.DataFrame(
        {
            column: np.repeat(values, sizes)
            for column, values in zip(("dataset", *Setting._fields), keys, strict=True)
        }
    )
    return pd.concat([leading, pd.concat(frames.values(), ignore_index=True)], axis=1)


def unstack(tables: Tables, settings: Sequence[Setting]) -> dict[Setting, Tables]:
    """Undo `stack`, for several tables at once."""
    if len(settings) == 1:
        return {settings[0]: tables}
    groups = {name: table.groupby(list(Setting._fields)) for name, table in tables.items()}
    return {s: {name: g.get_group(tuple(s)) for name, g in groups.items()} for s in settings}
