"""The study's SVM as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from synthtrial.base.arrays import Floats
from synthtrial.base.blas import one_thread
from synthtrial.classifiers.svm.pairwise import PairwiseSVM, blocks_by_class, fit_blocks


class OneVsOneSVM(ClassifierMixin, BaseEstimator):
    """Linear SVMs for each pair of classes, as MATLAB's `fitcecoc` with standardizing fits them.

    Each pair is standardized on its own rows and has an unpenalized intercept. The predicted class
    has the smallest summed hinge loss over its pairs. `C` weighs the hinge loss. A fit that does
    not converge raises an error.

    After `fit`, `coef_` and `intercept_` hold a row for each pair (0, 1), (0, 2), ... of
    `classes_`, in the units of `X`. A positive score favours the pair's second class.
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def pairwise_svm(self) -> PairwiseSVM:
        """What a study fits in this estimator's place, so that it equals the built-in `svm`."""
        return PairwiseSVM(self.C)

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        with one_thread():
            blocks = blocks_by_class(X, labels, len(self.classes_))
            self.model_ = self.pairwise_svm().fit_parts(blocks, fit_blocks)
        self.coef_ = -self.model_.weights
        self.intercept_ = self.model_.weights @ self.model_.origin - self.model_.intercepts
        return self

    def decision_function(self, X: Any) -> Floats:
        """With two classes, the score for the second. With more, minus each class's loss."""
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        if len(self.classes_) == 2:
            return -self.model_.pair_scores(rows)[:, 0]
        return -self.model_.losses(rows)

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]
