"""A sampler behind a scaler gives rows in the dataset's own units."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from projects import blobs
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.preprocessing import Normalizer, StandardScaler

from synthtrial import UserError, compare
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Trial


def generated(*steps):
    table = blobs().assign(kind=["p", "q", "r"] * 20, flat=0.1)
    table.loc[::7, "x0"] = np.nan
    dataset = dataset_from_memory("data", table, "label")
    return Trial(dataset, partition(dataset, 0, 1, 0.2), 0).generate(make_pipeline(*steps), "30")


def test_scaled_smote_can_stand_in_for_the_real_rows():
    scaled = make_pipeline(StandardScaler(), SMOTE())
    X, y = load_breast_cancer(return_X_y=True)
    study = compare(X, y, trials=4, per_class=300, generators=[scaled])
    assert study.trials.query("arm == 'generated'")["accuracy"].mean() > 0.94
    assert study.generation["generated_rows"].item() == 4 * 2 * 300


def test_rows_that_pass_through_the_steps_come_back_exactly():
    made = generated(StandardScaler(), "passthrough", PCA(), RandomOverSampler(random_state=1))
    plain = generated(RandomOverSampler(random_state=1))
    np.testing.assert_array_equal(made.rows.values, plain.rows.values)
    assert made.copies == made.count == 60


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("step", [Normalizer(), PCA(2), SelectKBest(k=2)])
def test_a_step_that_cannot_be_undone_is_refused_by_name(step):
    with pytest.raises(UserError, match=f"step {type(step).__name__} cannot be undone"):
        generated(step, SMOTE())
