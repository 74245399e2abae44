"""Train a classifier on each arm's rows, and score the holdout."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.outside import fit_and_score
from synthtrial.classifiers.svm.blocks import Block
from synthtrial.classifiers.svm.pairwise import (
    PairwiseModel,
    PairwiseSVM,
    blocks_by_class,
    fit_blocks,
)
from synthtrial.classifiers.svm.span import Combinations, fit_span
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.gaussian import ClassDraws, factor_scale
from synthtrial.generators.generated import GaussianDraws, Generated

_REAL, _GENERATED = 0, 1
_SOURCES = {"mixed": (_REAL, _GENERATED), "generated": (_GENERATED,), "real": (_REAL,)}
_WIDE = 4  # columns per training row of a pair, above which solving in the span pays


def train_arms(
    new_classifier: Callable[[], Any],
    arms: Sequence[str],
    training: TrainingRows,
    generated: Generated | None,
    holdout: Floats,
) -> Iterator[tuple[Ints, Floats]]:
    """For each arm in turn, the holdout's predicted classes and class scores."""
    classes = training.dataset.classes
    classifier = new_classifier()
    if isinstance(classifier, PairwiseSVM):
        for model in _svm_models(classifier, arms, *_svm_parts(training, generated)):
            losses = model.losses(holdout)
            yield losses.argmin(axis=1), _scores(losses)
        return
    tables = [(training.values, training.labels)]
    if generated is not None:
        full = generated.in_full(training)
        tables.append((full.values, full.labels))
    for arm in arms:
        rows, labels = map(np.concatenate, zip(*(tables[s] for s in _SOURCES[arm]), strict=True))
        yield fit_and_score(
            new_classifier(), training.encoding.expand(rows), labels, holdout, classes
        )


def _svm_models(
    svm: PairwiseSVM, arms: Sequence[str], sources: Any, fit_pair: Any
) -> Iterator[PairwiseModel]:
    @cache
    def fit(arm: str) -> PairwiseModel:
        own = [sources[source] for source in _SOURCES[arm]]
        parts = [list(chain(*by_source)) for by_source in zip(*own, strict=True)]
        # Where generated rows prevail, their own model is most of the way to the mixed one. It is
        # fitted whether or not its arm was asked for, so that no result depends on `arms`.
        led = arm == "mixed" and all(
            drawn and drawn[0].moments.count >= real[0].moments.count
            for real, drawn in zip(*own, strict=True)
        )
        return svm.fit_parts(parts, fit_pair, fit("generated") if led else None)

    return map(fit, arms)


def _scores(losses: Floats) -> Floats:
    """How far each class's loss lies below the row's mean loss, which ranks rows for a class."""
    return losses.mean(axis=1, keepdims=True) - losses


def _svm_parts(training: TrainingRows, generated: Generated | None) -> tuple[Any, Any]:
    """Each class's real parts and generated parts, and the routine that fits a pair of them."""
    labels = range(len(training.class_sizes))
    if isinstance(generated, GaussianDraws) and _is_wide(training, generated):
        both = [_combinations(training.of_class(c), generated.classes[c]) for c in labels]
        return list(zip(*both, strict=True)), fit_span
    real = [[Block.of_rows(training.of_class(label))] for label in labels]
    if generated is None:
        return [real], fit_blocks
    if isinstance(generated, GaussianDraws):
        return [real, [_drawn_blocks(real[c][0], generated.classes[c]) for c in labels]], fit_blocks
    expanded = training.encoding.expand(generated.values)
    return [real, blocks_by_class(expanded, generated.labels, len(labels))], fit_blocks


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
