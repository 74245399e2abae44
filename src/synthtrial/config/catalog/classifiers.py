"""The built-in classifiers."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class ClassifierKind(NamedTuple):
    name: str
    target: str
    description: str  # for a methods paragraph
    defaults: Mapping[str, Any] = {}
    class_name: str | None = None  # what synthtrial exports it as, if it is synthtrial's own
    probabilities: bool = True
    standardized: bool = False  # whether its features are standardized for it
    # A default that few rows would make useless, and the training rows needed for each unit of it.
    rows_per_unit: tuple[str, int] | None = None
    quick: bool = False  # whether a trial of a small table takes only milliseconds
    compact: bool = False  # whether it trains on a compact generator's draws without expanding them


CLASSIFIERS = {
    kind.name: kind
    for kind in (
        ClassifierKind(
            "svm",
            "synthtrial.classifiers.svm.pairwise:PairwiseSVM",
            "a one-versus-one linear support vector machine, standardized for each pair of classes",
            {"C": 1},
            class_name="OneVsOneSVM",
            probabilities=False,
            quick=True,
            compact=True,
        ),
        ClassifierKind(
            "rbf_svm",
            "synthtrial.classifiers.svm.rbf:rbf_svm",
            "a support vector machine with a radial basis kernel, on standardized features",
            probabilities=False,
            standardized=True,
        ),
        ClassifierKind(
            "logistic",
            "sklearn.linear_model:LogisticRegression",
            "logistic regression on standardized features",
            {"max_iter": 1000},
            standardized=True,
        ),
        ClassifierKind(
            "knn",
            "sklearn.neighbors:KNeighborsClassifier",
            "k nearest neighbours on standardized features",
            standardized=True,
            rows_per_unit=("n_neighbors", 3),
        ),
        ClassifierKind(
            "random_forest", "sklearn.ensemble:RandomForestClassifier", "a random forest"
        ),
        # Early stopping would switch itself on by the number of rows, so for some arms only.
        ClassifierKind(
            "gradient_boosting",
            "sklearn.ensemble:HistGradientBoostingClassifier",
            "gradient-boosted trees",
            {"early_stopping": False},
            rows_per_unit=("min_samples_leaf", 10),
        ),
    )
}
