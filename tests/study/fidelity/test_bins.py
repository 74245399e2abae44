import numpy as np
import pytest

from synthtrial.study.fidelity.bins import Bins


@pytest.mark.parametrize(
    ("real", "names"),
    [
        (np.arange(8), ["under 1.5", "1.5 to 3.5", "3.5 to 5.5", "5.5 or more"]),
        ([0] * 98 + [1] * 2, ["under 0.5", "0.5 or more"]),
        ([5, 5, np.nan], ["any number"]),
        ([np.nan], ["any number"]),
        ([20000, 20002, 20004], ["under 20001", "20001 to 20003", "20003 or more"]),
    ],
)
def test_numbers_get_bins_with_distinct_names(real, names):
    bins = Bins.of(np.array(real, float), (), 4, 2)
    assert bins.names() == [*names, "(empty)"]
    assert bins.places(np.array([-1, 1e9, np.nan])).tolist() == [0, len(names) - 1, len(names)]


def test_rare_and_unseen_categories_share_a_bin():
    bins = Bins.of(np.array([2, 2, 2, 0, 0, 1.0]), "pqrs", 4, 2)
    names = np.array(bins.names())[bins.places(np.array([0, 1, 2, 3, np.nan]))]
    assert names.tolist() == ["p", "(other)", "r", "(other)", "(empty)"]
