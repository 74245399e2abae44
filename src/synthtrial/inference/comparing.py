"""Test one setting's comparisons on one dataset, before any adjustment."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.config.arms import COMPARISONS
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.null import null_histogram
from synthtrial.inference.population import components
from synthtrial.inference.sign_flip import sign_flip_test
from synthtrial.inference.student import corrected_t


def run_tests(
    tables: Mapping[str, pd.DataFrame], *, metric: str, alpha: float, margin: float
) -> pd.DataFrame:
    """A row for each comparison, from the tables of a `Tally`."""
    names, differences = _differences(tables)
    trials = {name: column.to_numpy() for name, column in tables["trials"].items()}
    evidence = {name: column.to_numpy() for name, column in tables["evidence"].items()}
    n_trials = np.full(len(names), differences.shape[1])
    holdout_per_train = trials["n_holdout"].sum() / trials["n_train"].sum()

    def arm_means(column: str, side: int) -> list[float]:
        return [trials[column][trials["arm"] == COMPARISONS[name][side]].mean() for name in names]

    exact = [sign_flip_test(row) for row in differences]
    parts = components(differences, holdout_per_train, evidence, metric)
    population = parts.estimate(differences.shape[1])
    half_width = population.half_width(alpha)
    widest = METRICS[metric].span
    return pd.DataFrame(
        {
            "comparison": names,
            "metric": [metric] * len(names),
            "trials": n_trials,
            "mean_a": arm_means("score", 0),
            "mean_b": arm_means("score", 1),
            "difference": population.difference,
            "ci_low": np.maximum(population.difference - half_width, -widest),
            "ci_high": np.minimum(population.difference + half_width, widest),
            "p_population": population.p_different(),
            "p_equivalent": population.p_equivalent(margin),
            "p_no_worse": population.p_no_worse(margin),
            "p_exact": [result.p_value for result in exact],
            "log10_p_exact": [result.log10_p for result in exact],
            "exact": [result.exact for result in exact],
            "p_corrected_t": corrected_t(
                differences, holdout_per_train, evidence["rows_seen"]
            ).p_different(),
            "balanced_a": arm_means("balanced_accuracy", 0),
            "balanced_b": arm_means("balanced_accuracy", 1),
            "standard_error": population.error,
            "df": population.df,
            **vars(parts),
        }
    )


def null_distributions(tables: Mapping[str, pd.DataFrame], *, metric: str) -> pd.DataFrame:
    """For each comparison, a histogram of the mean difference under random signs.

    `value` is a bin's centre and `observed` the mean difference found, both in units of `metric`.
    """
    names, differences = _differences(tables)
    histograms = [null_histogram(row) for row in differences]
    bins = [len(values) for values, _ in histograms]
    value, probability = np.hstack(histograms)
    return pd.DataFrame(
        {
            "comparison": np.repeat(names, bins),
            "value": value,
            "probability": probability,
            "observed": np.repeat(differences.mean(axis=1), bins),
        }
    )


def _differences(tables: Mapping[str, pd.DataFrame]) -> tuple[list[str], Floats]:
    """The comparisons' names, and their differences as comparisons x trials."""
    names = tables["evidence"]["comparison"].tolist()
    values = tables["differences"]["difference"].to_numpy()
    return names, np.ascontiguousarray(values.reshape(-1, len(names)).T)
