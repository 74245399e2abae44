"""Fit any scikit-learn classifier, and score a holdout with it."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.blas import one_thread
from synthtrial.base.errors import UserError
from synthtrial.base.wording import listing
from synthtrial.classifiers.weighting import even_weights, repeats_to
from synthtrial.datasets.labels import label_text
from synthtrial.plugins.user_code import explained, globally_seeded

# The parameters by which scikit-learn, LightGBM, XGBoost and CatBoost weigh classes.
_WEIGHING = (
    "class_weight",
    "class_weights",
    "auto_class_weights",
    "is_unbalance",
    "scale_pos_weight",
)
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
    classifier: Outside,
    rows: Floats,
    labels: Ints,
    holdout: Floats,
    classes: Sequence[str],
    balanced: bool = False,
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
        factors = None
        if balanced and not _has_own_weights(model):
            factors = _fit_evenly(model, rows, labels, classifier.seed)
        else:
            model.fit(rows, labels)
        own = _scores(model, holdout, trained)
        if own is not None and factors is not None:
            own = own * factors / (own @ factors)[:, None]
        predicted = _predictions(model, holdout, trained, own, settled=factors is not None)
    if own is None:
        return predicted, 2 * np.eye(len(classes))[predicted] - 1
    lowest = 0.0 if gives_probabilities(model) else own.min() - 1
    scores = np.full((len(holdout), len(classes)), lowest)
    scores[:, trained] = own
    return predicted, scores


def gives_probabilities(model: Any) -> bool:
    return hasattr(model, "predict_proba")


def _fit_evenly(model: Any, rows: Floats, labels: Ints, seed: int) -> Floats | None:
    """Fit with every class counting the same, in the first way that the model allows.

    That is by row weights; or by factors for its probabilities, which are returned; or else by
    repeating the rows of the smaller classes.
    """
    sizes = np.bincount(labels)
    weights = even_weights(sizes)
    if argument := _weight_argument(model):
        model.fit(rows, labels, **{argument: weights[labels]})
    elif gives_probabilities(model) and _predicts_by_score(model, len(np.unique(labels))):
        model.fit(rows, labels)
        return weights[sizes > 0]
    else:
        repeats = repeats_to(labels, np.full(len(sizes), sizes.max()), np.random.default_rng(seed))
        model.fit(rows.repeat(repeats, axis=0), labels.repeat(repeats))
    return None


def _weight_argument(model: Any) -> str | None:
    if steps := getattr(model, "steps", None):
        name, last = steps[-1]
        return (inner := _weight_argument(last)) and f"{name}__{inner}"
    return "sample_weight" if "sample_weight" in inspect.signature(model.fit).parameters else None


def _has_own_weights(model: Any) -> bool:
    """Whether the user has already said how its classes count, which evening them would double."""
    params = model.get_params() if hasattr(model, "get_params") else {}
    return any(
        (name.rpartition("__")[2] in _WEIGHING and value not in (None, False, 1))
        or hasattr(value, "fit_resample")
        for name, value in params.items()
    )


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
    """Probabilities, or else decision values, with a column for each trained class."""
    method = next((m for m in ("predict_proba", "decision_function") if hasattr(model, m)), None)
    if method is None:
        return None
    # A copy each time: a step such as StandardScaler(copy=False) overwrites what it is given.
    scores = np.asarray(getattr(model, method)(holdout.copy()), dtype=float)
    if len(trained) == 2 and scores.shape in ((len(holdout),), (len(holdout), 1)):
        scores = np.column_stack([1 - scores if gives_probabilities(model) else -scores, scores])
    if scores.shape != (len(holdout), len(trained)):
        raise UserError(
            f"its {method} gave shape {scores.shape} for {len(holdout)} rows and "
            f"{len(trained)} classes."
        )
    if np.isnan(scores).any():
        raise UserError(f"its {method} gave NaN, so the fit cannot be trusted.")
    order = np.argsort(getattr(model, "classes_", trained))
    return scores[:, order].clip(-_LARGEST, _LARGEST)


def _predictions(
    model: Any, holdout: Floats, trained: Ints, scores: Floats | None, settled: bool
) -> Ints:
    """Ask the model only about rows whose class does not follow from their scores."""
    predicted, asked = np.zeros(len(holdout), int), np.ones(len(holdout), bool)
    if scores is not None and _predicts_by_score(model, len(trained)):
        predicted = trained[scores.argmax(axis=1)]
        asked = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
        asked &= not settled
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
        return bool(vars(kind).get("predicts_by_score"))
    if kind.__name__ == "Pipeline":
        return _predicts_by_score(model.steps[-1][1], classes)
    if kind.__name__ in ("SVC", "NuSVC"):
        return (classes == 2 or model.break_ties) and not gives_probabilities(model)
    return kind.__name__ in _PREDICT_BY_SCORE
