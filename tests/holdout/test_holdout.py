import numpy as np
import pandas as pd
import pytest

from synthtrial import UserError, audit
from synthtrial.base.limits import AUDIT_ROWS

LABELS = np.arange(20) % 2
GOOD = np.where(np.arange(20) < 17, LABELS, 1 - LABELS)
WORDS = np.array(["cat", "dog"])


@pytest.mark.parametrize(
    ("labels", "predictions"),
    [
        (LABELS.tolist(), [[value] for value in GOOD.tolist()]),
        (LABELS[:, None], GOOD.astype(np.float32)),
        (LABELS.astype(str), GOOD.astype(float).astype(str)),
        (LABELS, GOOD > 0.5),
        (LABELS, [1.0 * value if at % 3 else f" {value}" for at, value in enumerate(GOOD)]),
        (WORDS[LABELS], pd.DataFrame({0: pd.Categorical(WORDS[GOOD])})),
        (pd.Series(LABELS, index=range(100, 120)), pd.DataFrame({0: pd.array(GOOD, "Int64")})),
        (pd.DataFrame({"y": LABELS}), pd.Series(GOOD)),
    ],
)
def test_every_way_to_hold_classes_gives_one_result(labels, predictions):
    assert audit(labels, predictions) == audit(LABELS, GOOD)


def test_best_is_a_name_for_a_frame_and_an_int_for_an_array():
    frame = pd.DataFrame({"bad": 1 - LABELS, "good": GOOD})
    assert audit(LABELS, frame).best == "good"
    assert type(audit(LABELS, frame.to_numpy()).best) is int


def test_a_class_that_the_holdout_lacks_counts_as_wrong_with_a_note():
    result = audit(LABELS, np.where(np.arange(20) < 2, 2, LABELS))
    assert result.accuracy == 0.9
    assert 'predicts "2"' in result.notes[0]


def test_a_label_that_is_never_predicted_gets_a_note():
    assert 'ever predicts "Total"' in audit([*LABELS, "Total"], [*GOOD, 1]).notes[0]


@pytest.mark.parametrize(
    ("labels", "predictions", "message"),
    [
        (LABELS, {"svm": GOOD[:-1]}, '20 labels, but column "svm" has 19'),
        (LABELS, np.tile(GOOD, (3, 1)), "20 labels, but column 0 has 3"),
        (LABELS, {"svm": [*GOOD[:-1], np.nan]}, '"svm" has no prediction in row 20'),
        (WORDS[LABELS], {"svm": [np.nan, *WORDS[GOOD[1:]]]}, "no prediction in row 1"),
        (LABELS, {"svm": pd.array([*GOOD[:-1], None], "Int64")}, "no prediction in row 20"),
        (LABELS, np.ma.masked_array(GOOD, np.arange(20) == 4), "no prediction in row 5"),
        ([None, "", *LABELS[2:]], GOOD, "label is missing in row 1 and 1 more"),
        (0 * LABELS, GOOD, "two or more"),
        ([], [], "two or more"),
        (np.eye(2)[LABELS], GOOD, "one class for each row"),
        ([0, 1], [[0, 1], [1]], "rows x attempts"),
        (LABELS, {}, "no predictions"),
        (LABELS, {"p": GOOD * 0.8}, '"p" holds scores'),
        (LABELS, {"id": np.arange(20)}, '"id" holds row ids'),
        (WORDS[LABELS], GOOD, "Code both alike"),
        (["Cat", *WORDS[LABELS[1:]]], WORDS[GOOD], '"Cat", "cat" look like one'),
        (LABELS, 2 * GOOD - 1, "Code both alike"),
        (np.arange(50) % 10, np.arange(50) % 10 + 1, "Code both alike"),
        (LABELS, pd.DataFrame(np.c_[GOOD, GOOD], columns=["a", "a"]), 'called "a"'),
        (pd.Series(LABELS), pd.Series(GOOD)[::-1], "different order"),
        (np.arange(600), np.arange(600), "limit is 500"),
        (np.zeros(AUDIT_ROWS + 1, np.int8), [0], "too many"),
    ],
)
def test_bad_input_is_named(labels, predictions, message):
    with pytest.raises(UserError, match=message):
        audit(labels, predictions)
