"""From a config entry to a new, unfitted classifier."""

from typing import Any, NamedTuple

from synthtrial.base.errors import UserError
from synthtrial.classifiers.outside import Outside
from synthtrial.classifiers.svm.pairwise import PairwiseSVM
from synthtrial.config.components import ClassifierConfig
from synthtrial.plugins.building import build, call
from synthtrial.plugins.importing import import_target


class _BuiltIn(NamedTuple):
    target: str
    defaults: dict[str, Any]
    standardized: bool = False
    # A default that few rows would make useless, and the training rows needed for each unit of it.
    rows_per_unit: tuple[str, int] | None = None


_BUILT_IN = {
    "rbf_svm": _BuiltIn("sklearn.svm:SVC", {"break_ties": True}, standardized=True),
    "logistic": _BuiltIn(
        "sklearn.linear_model:LogisticRegression", {"max_iter": 1000}, standardized=True
    ),
    "knn": _BuiltIn(
        "sklearn.neighbors:KNeighborsClassifier",
        {},
        standardized=True,
        rows_per_unit=("n_neighbors", 3),
    ),
    "random_forest": _BuiltIn("sklearn.ensemble:RandomForestClassifier", {}),
    # Early stopping would switch itself on by the number of rows, so for some arms only.
    "gradient_boosting": _BuiltIn(
        "sklearn.ensemble:HistGradientBoostingClassifier",
        {"early_stopping": False},
        rows_per_unit=("min_samples_leaf", 10),
    ),
}


def make_classifier(entry: ClassifierConfig | Any, seed: int) -> PairwiseSVM | Outside:
    """`entry` is a config entry, or an object given to `compare`, which is copied."""
    if isinstance(entry, PairwiseSVM):
        return entry
    if not isinstance(entry, ClassifierConfig):
        return _own(build(entry, {}, seed), seed)
    if entry.target == "svm":
        return call(PairwiseSVM, entry.params)
    if not entry.is_built_in:
        return _own(build(import_target(entry.target), entry.params, seed), seed)
    target, defaults, standardized, rows_per_unit = _BUILT_IN[entry.target]
    if rows_per_unit and rows_per_unit[0] in entry.params:
        rows_per_unit = None
    estimator = build(import_target(target), defaults | entry.params, seed)
    return Outside(estimator, seed, standardized, rows_per_unit)


def _own(estimator: Any, seed: int) -> Outside:
    # On the class too, since a stacked model has no `predict` until it is fitted.
    if not all(hasattr(type(estimator), m) or hasattr(estimator, m) for m in ("fit", "predict")):
        raise UserError(
            f"{type(estimator).__name__} is not a classifier: it needs fit(X, y) and predict(X)."
        )
    return Outside(estimator, seed)
