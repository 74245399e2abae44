"""From one dataset's tallied predictions to its tables. The workflow and `compare` share this."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from synthtrial.config.design import Setting
from synthtrial.datasets.dataset import Dataset
from synthtrial.inference.comparing import run_tests
from synthtrial.inference.population import ranking_at_stake
from synthtrial.study.notes import is_rebalanced
from synthtrial.study.tally import Tally

Tables = dict[str, pd.DataFrame]


def setting_tables(dataset: Dataset, setting: Setting, tally: Tally, ranked_by_svm: bool) -> Tables:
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


def setting_tests(tables: Tables, metric: str, alpha: float, margin: float) -> pd.DataFrame:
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
