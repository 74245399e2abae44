"""Fit any scikit-learn classifier, and score a holdout with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.datasets.labels import label_text
from synthtrial.plugins.user_code import explained, globally_seeded

_LARGEST = float(np.finfo(np.float32).max)  # scores are stored as float32
# scikit-learn's classes that predict the class of highest score. Subclasses may not.
_PREDICT_BY_SCORE = {
    *("ExtraTreesClassifier", "GradientBoostingClassifier", "HistGradientBoostingClassifier"),
    *("KNeighborsClassifier", "LogisticRegression", "MLPClassifier", "RandomForestClassifier"),
}


@dataclass(frozen=True)
class Outside:
    """An unfitted estimator, and how to fit it."""

    estimator: Any
    seed: int
    standardized: bool = False
    rows_per_unit: tuple[str, int] | None = None  # a parameter to lower when rows are few


def fit_and_score(
    classifier: Outside, rows: Floats, labels: Ints, holdout: Floats, classes: Sequence[str]
) -> tuple[Ints, Floats]:
    """Each holdout row's predicted class, and a finite score for each of the `classes`."""
    model, trained = classifier.estimator, np.unique(labels)
    with one_thread(), globally_seeded(classifier.seed), explained(type(model).__name__):
        if classifier.rows_per_unit:
            name, needed = classifier.rows_per_unit
            setattr(model, name, min(getattr(model, name), max(1, len(rows) // needed)))
        if classifier.standardized:
            from sklearn.preprocessing import StandardScaler

            scaler = StandardScaler().fit(rows)
            rows, holdout = scaler.transform(rows), scaler.transform(holdout)
        _adapt(model, classes)
        model.fit(rows, labels)
        own = _scores(model, holdout, trained)
        predicted = _predictions(model, holdout, trained, own)
    if own is None:
        return predicted, np.eye(len(classes))[predicted]
    scores = np.full((len(holdout), len(classes)), own.min() - 1)
    scores[:, trained] = own
    return predicted, scores


def _adapt(model: Any, classes: Sequence[str]) -> None:
    for name, value in model.get_params().items() if hasattr(model, "get_params") else ():
        if name.endswith("decision_function_shape") and value == "ovo":
            # With three classes, an SVC's scores for pairs would pass for scores for classes.
            model.set_params(**{name: "ovr"})
        if name.endswith("class_weight") and isinstance(value, dict):
            model.set_params(**{name: _by_index(value, classes)})


def _by_index(weights: dict[Any, float], classes: Sequence[str]) -> dict[int, float]:
    """Users weigh their labels, but the model is fitted on the labels' positions."""
    labels = label_text(np.array(list(weights), dtype=object))
    if unknown := [label for label in labels if label not in classes]:
        raise UserError(
            f'`class_weight` names "{unknown[0]}", but the classes are {listing(classes)}.'
        )
    return dict(zip(map(classes.index, labels), weights.values(), strict=True))


def _scores(model: Any, holdout: Floats, trained: Ints) -> Floats | None:
    """What scikit-learn's ROC scorers would rank by, with a column for each trained class."""
    methods = ["decision_function", "predict_proba"][:: 1 if len(trained) == 2 else -1]
    method = next((name for name in methods if hasattr(model, name)), None)
    if method is None:
        return None
    # A copy each time: a step such as StandardScaler(copy=False) overwrites what it is given.
    scores = np.asarray(getattr(model, method)(holdout.copy()), dtype=float)
    if len(trained) == 2 and scores.shape in ((len(holdout),), (len(holdout), 1)):
        scores = np.column_stack([-scores, scores]) / 2
    if scores.shape != (len(holdout), len(trained)):
        raise UserError(
            f"its {method} gave shape {scores.shape} for {len(holdout)} rows and "
            f"{len(trained)} classes."
        )
    if np.isnan(scores).any():
        raise UserError(f"its {method} gave NaN, so the fit cannot be trusted.")
    order = np.argsort(getattr(model, "classes_", trained))
    return scores[:, order].clip(-_LARGEST, _LARGEST)


def _predictions(model: Any, holdout: Floats, trained: Ints, scores: Floats | None) -> Ints:
    """Ask the model only about rows whose class does not follow from their scores."""
    predicted, asked = np.zeros(len(holdout), int), np.ones(len(holdout), bool)
    if scores is not None and _predicts_by_score(model, len(trained)):
        predicted = trained[scores.argmax(axis=1)]
        asked = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
    if asked.any():
        answers = np.asarray(model.predict(holdout[asked])).ravel()
        if len(answers) != asked.sum() or not np.isin(answers, trained).all():
            raise UserError(
                "its predict must give each row one of the classes that it was fitted on. "
                "Is it a classifier?"
            )
        predicted[asked] = answers
    return predicted


def _predicts_by_score(model: Any, classes: int) -> bool:
    kind = type(model)
    if not kind.__module__.startswith(("sklearn.", "imblearn.")):
        return False
    if kind.__name__ == "Pipeline":
        return _predicts_by_score(model.steps[-1][1], classes)
    if kind.__name__ in ("SVC", "NuSVC"):
        return classes == 2 or (model.break_ties and not hasattr(model, "predict_proba"))
    return kind.__name__ in _PREDICT_BY_SCORE
