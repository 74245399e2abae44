"""Train a classifier on each arm's rows, and score the holdout."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.classifiers.outside import fit_and_score
from synthtrial.classifiers.svm.pairwise import (
    PairwiseModel,
    PairwiseSVM,
)
from synthtrial.classifiers.svm.parts import svm_parts
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import Generated

_REAL, _GENERATED = 0, 1
_SOURCES = {"mixed": (_REAL, _GENERATED), "generated": (_GENERATED,), "real": (_REAL,)}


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
        for model in _svm_models(classifier, arms, *svm_parts(training, generated)):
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
