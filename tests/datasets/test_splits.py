import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from synthtrial import UserError
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition


def dataset(sizes, groups=None):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    classes = tuple(map(str, range(len(sizes))))
    return Dataset("d", np.zeros((len(labels), 1)), ("x",), labels, classes, groups=groups)


def held(data, trial=0, share=0.2):
    rows = partition(data, 0, trial, share).holdout
    return np.bincount(data.labels[rows], minlength=len(data.classes))


@pytest.mark.parametrize(
    ("sizes", "total"), [((50, 50, 50), 30), ((126, 225), 70), ((121, 95), 43)]
)
def test_the_holdout_is_rounded_down(sizes, total):
    assert held(dataset(sizes)).sum() == total


def test_a_share_that_floats_round_down_is_kept():
    assert held(dataset((100, 100)), share=0.29).tolist() == [29, 29]


def test_a_one_row_class_always_trains():
    assert all(held(dataset((10, 10, 1)), trial).tolist() == [2, 2, 0] for trial in range(20))


def test_a_rare_class_is_held_out():
    assert held(dataset((98, 2))).tolist() == [19, 1]
    assert held(dataset((50, 2, 2))).tolist() == [8, 1, 1]


def test_spare_places_go_to_classes_at_random():
    assert {tuple(held(dataset((13, 13)), trial)) for trial in range(30)} == {(2, 3), (3, 2)}


@given(
    st.lists(st.integers(1, 60), min_size=2, max_size=8), st.floats(0.05, 0.95), st.integers(0, 99)
)
def test_a_split_is_a_stratified_partition(sizes, share, trial):
    assume(max(sizes) > 1)
    data, sizes = dataset(sizes), np.array(sizes)
    split, counts = partition(data, 0, trial, share), held(data, trial, share)
    assert sorted([*split.train, *split.holdout]) == list(range(sizes.sum()))
    assert (counts < sizes).all()
    assert (counts[sizes > 1] > 0).all()
    wanted = int(share * sizes.sum() + 1e-9)
    assert counts.sum() == np.clip(wanted, (sizes > 1).sum(), (sizes - 1).sum())


def test_smaller_fractions_are_stratified_and_nested():
    data = dataset((100, 50, 3))
    split = partition(data, 0, 0, 0.2)
    small, half, whole = (split.training_rows(data.labels, share) for share in (0.1, 0.5, 1))
    assert set(small) < set(half) < set(whole) == set(split.train)
    assert np.bincount(data.labels[small]).tolist() == [8, 4, 1]


@given(st.integers(0, 2**32), st.booleans())
def test_groups_stay_whole_and_every_class_trains(seed, pure):
    rng = np.random.default_rng(seed)
    labels = dataset((90, 60, 30)).labels
    groups = rng.integers(12, size=180) + (12 * labels if pure else 0)
    data = dataset((90, 60, 30), groups)
    split = partition(data, seed, 0, 0.2)
    assert not set(groups[split.train]) & set(groups[split.holdout])
    assert set(labels[split.train]) == set(labels[split.holdout]) == {0, 1, 2}
    assert abs(len(split.holdout) - 36) <= np.bincount(groups).max()


def test_a_very_large_group_is_held_out_as_often_as_any_row():
    groups = np.where(np.arange(1000) % 20 < 9, 0, 1 + np.arange(1000) // 20)
    data = dataset((500, 500), groups)
    splits = [partition(data, 0, trial, 0.2) for trial in range(400)]
    assert np.mean([0 in groups[split.holdout] for split in splits]) == pytest.approx(0.2, abs=0.06)


def test_equal_groups_meet_the_counts():
    assert held(dataset((100, 100), np.arange(200) // 5)).tolist() == [20, 20]


def test_one_group_for_each_class_cannot_be_split():
    with pytest.raises(UserError, match="no group can be held out"):
        partition(dataset((5, 5), np.arange(10) // 5), 0, 0, 0.2)
