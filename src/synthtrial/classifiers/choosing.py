"""From a config entry to a new, unfitted classifier."""

from collections.abc import Mapping
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.classifiers.outside import Outside, gives_probabilities
from synthtrial.classifiers.svm.pairwise import PairwiseSVM
from synthtrial.config.components import ClassifierConfig
from synthtrial.config.design import no_probabilities
from synthtrial.plugins.building import build, call
from synthtrial.plugins.importing import import_target


def make_classifier(entry: ClassifierConfig | Any, seed: int) -> PairwiseSVM | Outside:
    """`entry` is a config entry, or an object given to `compare`, which is copied."""
    if not isinstance(entry, ClassifierConfig):
        return _own(build(entry, {}, seed), seed)
    if not (kind := entry.kind):
        return _own(build(import_target(entry.target), entry.params, seed), seed)
    source, params = import_target(kind.target), {**kind.defaults, **entry.params}
    if source is PairwiseSVM:
        return call(source, params)
    limited = kind.rows_per_unit and kind.rows_per_unit[0] not in entry.params
    estimator = build(source, params, seed)
    return Outside(estimator, seed, kind.standardized, kind.rows_per_unit if limited else None)


def _own(estimator: Any, seed: int) -> PairwiseSVM | Outside:
    if "pairwise_svm" in vars(type(estimator)):  # not on a subclass, which may fit in another way
        return estimator.pairwise_svm()
    # On the class too, since a stacked model has no `predict` until it is fitted.
    if not all(hasattr(type(estimator), m) or hasattr(estimator, m) for m in ("fit", "predict")):
        raise UserError(
            f"{type(estimator).__name__} is not a classifier: it needs fit(X, y) and predict(X)."
        )
    return Outside(estimator, seed)


def check_probabilities(metric: str | None, classifiers: Mapping[str, Any]) -> None:
    """Refuse a metric that needs probabilities, if a classifier will not give any."""
    for name, entry in classifiers.items() if metric else ():
        made = make_classifier(entry, 0)
        if not (isinstance(made, Outside) and gives_probabilities(made.estimator)):
            raise UserError(no_probabilities(str(metric), name))
