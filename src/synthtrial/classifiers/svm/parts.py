"""A trial's rows as the SVM's solvers read them. Gaussian draws get there without being rows."""

from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.svm.blocks import Block
from synthtrial.classifiers.svm.pairwise import blocks_by_class, fit_blocks
from synthtrial.classifiers.svm.span import Combinations, fit_span
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.gaussian import ClassDraws, GaussianDraws, Recipe, factor_scale
from synthtrial.generators.generated import Generated

_WIDE = 4  # columns per training row of a pair, above which solving in the span pays


def svm_parts(
    training: TrainingRows, generated: Generated | None, repeats: Ints | None
) -> tuple[Any, Any]:
    """Each class's real parts and generated parts, and the routine that fits a pair of them."""
    labels = range(len(training.class_sizes))
    draws = generated.draws(training) if isinstance(generated, Recipe) else None
    if draws and _is_wide(training, draws):
        both = [_combinations(training.of_class(c), draws.classes[c]) for c in labels]
        return list(zip(*both, strict=True)), fit_span
    real = [[Block.of_rows(training.of_class(label))] for label in labels]
    if repeats is not None:
        real = [[block.repeated(repeats[training.labels == c])] for c, (block,) in enumerate(real)]
    if generated is None:
        return [real], fit_blocks
    if draws:
        return [real, [_drawn_blocks(real[c][0], draws.classes[c]) for c in labels]], fit_blocks
    rows = generated.in_full(training)
    expanded = training.encoding.expand(rows.values)
    return [real, blocks_by_class(expanded, rows.labels, len(labels))], fit_blocks


def _is_wide(training: TrainingRows, draws: GaussianDraws) -> bool:
    rank = np.sort(training.class_sizes)[-2:].sum()
    drawn = max(len(own.coefficients) for own in draws.classes)
    return bool(_WIDE * rank <= len(training.dataset.columns) and rank <= drawn)


def _combinations(rows: Floats, draws: ClassDraws) -> tuple[list[Combinations], list[Combinations]]:
    real = Combinations.of_rows(rows)
    if not len(draws.coefficients):
        return [real], []
    return [real], [Combinations.of(real.mean, real.factor, draws.coefficients)]


def _drawn_blocks(real: Block, draws: ClassDraws) -> list[Block]:
    """Expand draws in float32, straight into the form that the solvers read."""
    if not len(draws.coefficients):
        return []
    if draws.model is None:
        origin, factor = real.origin, real.deviations
        unit = real.unit * factor_scale(len(factor))
    else:
        origin, unit = draws.model[0], real.unit
        factor = (draws.model[1:, real.varying] / unit).astype(np.float32)
    return [Block(origin, real.varying, unit, draws.coefficients @ factor)]
