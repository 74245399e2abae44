"""Score many attempts on one holdout of pure noise, and see which methods are fooled."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.seeding import stream
from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.inference.chance import chance_tests
from synthtrial.inference.multiplicity import adjusted
from synthtrial.inference.tails import sign_test
from synthtrial.inference.winner import corrected_accuracy
from synthtrial.reuse.subset_svm import fit_subsets


@dataclass(frozen=True)
class Noise:
    """Standard normal rows, each in the positive class at the toss of a coin."""

    rows: Floats
    positive: Bools


def draw_noise(rows: int, features: int, rng: np.random.Generator) -> Noise:
    return Noise(rng.standard_normal((rows, features)), rng.random(rows) < 0.5)


def draw_run(config: ReuseConfig, seed: int, repeat: int) -> tuple[Noise, Noise, Bools]:
    """The training rows, the holdout, and the training rows that each attempt keeps."""
    rng = stream(seed, "reuse", repeat, "data")
    training = draw_noise(config.training_rows, config.features, rng)
    holdout = draw_noise(config.holdout_rows, config.features, rng)
    return training, holdout, rng.random((config.pool, config.training_rows)) < config.keep


def run(config: ReuseConfig, seed: int, repeat: int = 0) -> pd.DataFrame:
    """One run: a row for each number of attempts, about the best of that many."""
    training, holdout, subsets = draw_run(config, seed, repeat)
    models = fit_subsets(training.rows, training.positive, subsets, config.cost)
    predicted = models.predict(holdout.rows)
    lines, winners = [], []
    for count in config.attempts:
        rng = stream(seed, "reuse", repeat, f"best of {count}")
        drawn = rng.choice(config.pool, count, replace=False)
        best, line = judge_best(holdout.positive, predicted[drawn], config.resamples, rng)
        winners.append(drawn[best])
        lines.append({"repeat": repeat, "attempts": count, **line})
    fresh = draw_noise(config.fresh_rows, config.features, stream(seed, "reuse", repeat, "fresh"))
    fresh_correct = models.predict(fresh.rows, np.array(winners)) == fresh.positive
    return pd.DataFrame(lines).assign(fresh_accuracy=fresh_correct.mean(axis=1))


def run_repeats(config: ReuseConfig, seed: int, repeats: Iterable[int]) -> pd.DataFrame:
    return pd.concat([run(config, seed, repeat) for repeat in repeats], ignore_index=True)


def judge_best(
    labels: Bools, predicted: Bools, resamples: int, rng: np.random.Generator
) -> tuple[int, dict[str, float]]:
    """The position of the best of attempts x rows, and its columns of the table."""
    correct = predicted == labels
    counts = correct.sum(axis=1)
    best, rows = int(counts.argmax()), len(labels)
    z, p_values, q_values = z_tests(counts)
    chance = chance_tests(labels.astype(np.int8), predicted.astype(np.int8), resamples, rng)
    return best, {
        "accuracy": counts[best] / rows,
        "z": z[best],
        "p_value": p_values[best],
        "q_value": q_values[best],
        "p_binomial": sign_test(counts[best], rows - counts[best]),
        "p_permutation": chance.p_adjusted[best],
        "corrected_accuracy": corrected_accuracy(correct, resamples, rng).estimate,
    }


def z_tests(counts: Ints) -> tuple[Floats, Floats, Floats]:
    """The original analysis: z among the attempts (divisor k), its p, and Benjamini-Hochberg."""
    z = (counts - counts.mean()) / (counts.std() or 1.0)  # equal scores all get z = 0
    p_values = upper_normal_tail(z)
    return z, p_values, adjusted(p_values, "fdr_bh")


def upper_normal_tail(z: Floats) -> Floats:
    return np.array([erfc(value / sqrt(2)) / 2 for value in z.tolist()])
