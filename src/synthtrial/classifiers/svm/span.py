"""The SVM on wide data, solved in the span of the training rows.

Gaussian draws are combinations of their class's centred training rows. Once standardized, a pair's
rows thus lie in the span of those rows and the gap between the two means. An orthonormal basis
of that span keeps every inner product, so the SVM found there is the SVM on the full columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.classifiers.svm.blocks import Block, Moments, standardization
from synthtrial.classifiers.svm.pair import Costs, Pair
from synthtrial.classifiers.svm.pairwise import Hyperplane
from synthtrial.classifiers.svm.working_set import solve_pair
from synthtrial.generators.gaussian import centred, factor_scale


@dataclass(frozen=True)
class Combinations:
    """The rows `mean + coefficients @ factor`."""

    mean: Floats
    factor: Floats
    coefficients: Floats
    moments: Moments

    @classmethod
    def of_rows(cls, rows: Floats) -> "Combinations":
        mean, factor = centred(rows)
        stretch = 1 / factor_scale(len(rows))
        squares = stretch**2 * np.einsum("ij,ij->j", factor, factor)
        return cls(mean, factor, stretch * np.eye(len(rows)), Moments(len(rows), mean, squares))

    @classmethod
    def of(cls, mean: Floats, factor: Floats, coefficients: Floats) -> "Combinations":
        shift = coefficients.mean(axis=0, dtype=float)
        deviations = coefficients - shift
        squares = np.einsum("ij,ij->j", (deviations.T @ deviations) @ factor, factor)
        return cls(
            mean, factor, coefficients, Moments(len(deviations), mean + shift @ factor, squares)
        )


def fit_span(
    first: Sequence[Combinations],
    second: Sequence[Combinations],
    costs: Costs,
    guess: Floats | None,
) -> Hyperplane:
    """The parts of one class share their mean and their factor."""
    _, scale = standardization([part.moments for part in (*first, *second)])
    half_gap = (first[0].mean - second[0].mean) / 2
    spanning = np.vstack([first[0].factor, second[0].factor, half_gap])
    spanning *= scale
    values, vectors = np.linalg.eigh(spanning @ spanning.T)
    kept = values > len(values) * np.finfo(float).eps * values[-1]
    roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
    reduced = vectors * roots  # the spanning rows, in the orthonormal basis
    split = len(first[0].factor)
    positive = [Block.of_rows(p.coefficients @ reduced[:split] + reduced[-1]) for p in first]
    negative = [Block.of_rows(p.coefficients @ reduced[split:-1] - reduced[-1]) for p in second]
    pair = Pair(positive, negative, np.zeros(len(roots)), np.ones(len(roots)), costs)
    if guess is not None:
        guess = spanning @ np.divide(guess, scale, out=np.zeros_like(guess), where=scale > 0)
        guess = guess @ vectors / roots
    weights, intercept = solve_pair(pair, guess)
    in_columns = (vectors @ (weights / roots)) @ spanning
    return Hyperplane(second[0].mean + half_gap, in_columns * scale, intercept)
