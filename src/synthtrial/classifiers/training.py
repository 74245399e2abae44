"""Train a classifier on each arm's rows, and score the holdout."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.outside import fit_and_score
from synthtrial.classifiers.svm.pairwise import PairwiseModel, PairwiseSVM
from synthtrial.classifiers.svm.parts import svm_parts
from synthtrial.classifiers.weighting import even_weights
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import Generated

_REAL, _GENERATED = 0, 1
_SOURCES = {"mixed": (_REAL, _GENERATED), "generated": (_GENERATED,)}


def train_arms(
    new_classifier: Callable[[], Any],
    arms: Sequence[str],
    training: TrainingRows,
    generated: Generated | None,
    holdout: Floats,
    *,
    balanced: bool = False,
    repeats: Ints | None = None,
) -> Iterator[tuple[Ints, Floats]]:
    """For each arm in turn, the holdout's predicted classes and class scores.

    `balanced` weighs each arm's classes evenly. `repeats` says how often each real row is taken.
    """
    classifier = new_classifier()
    if isinstance(classifier, PairwiseSVM):
        for model in _svm_models(
            classifier, arms, *svm_parts(training, generated, repeats), balanced
        ):
            losses = model.losses(holdout)
            yield losses.argmin(axis=1), _scores(losses)
        return
    tables = [(training.values, training.labels)]
    if repeats is not None:
        tables = [(training.values.repeat(repeats, axis=0), training.labels.repeat(repeats))]
    if generated is not None:
        full = generated.in_full(training)
        tables.append((full.values, full.labels))
    for arm, fresh in zip(arms, chain([classifier], iter(new_classifier, None)), strict=False):
        rows, labels = map(np.concatenate, zip(*(tables[s] for s in _sources(arm)), strict=True))
        expanded, classes = training.encoding.expand(rows), training.dataset.classes
        yield fit_and_score(fresh, expanded, labels, holdout, classes, balanced)


def _sources(arm: str) -> tuple[int, ...]:
    return _SOURCES.get(arm, (_REAL,))


def _svm_models(
    svm: PairwiseSVM, arms: Sequence[str], sources: Any, fit_pair: Any, balanced: bool
) -> Iterator[PairwiseModel]:
    @cache
    def fit(arm: str) -> PairwiseModel:
        own = [sources[source] for source in _sources(arm)]
        parts = [list(chain(*by_source)) for by_source in zip(*own, strict=True)]
        # Where generated rows prevail, their own model is most of the way to the mixed one. It is
        # fitted whether or not its arm was asked for, so that no result depends on `arms`.
        led = len(own) > 1 and all(
            drawn and drawn[0].moments.count >= real[0].moments.count
            for real, drawn in zip(*own, strict=True)
        )
        sizes = np.array([sum(part.moments.count for part in of_class) for of_class in parts])
        weights = even_weights(sizes) if balanced else None
        return svm.fit_parts(parts, fit_pair, fit("generated") if led else None, weights)

    return map(fit, arms)


def _scores(losses: Floats) -> Floats:
    """How far each class's loss lies below the row's mean loss, which ranks rows for a class."""
    return losses.mean(axis=1, keepdims=True) - losses
