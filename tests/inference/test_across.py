import numpy as np
import pandas as pd
import pytest
from scipy import stats

from synthtrial.inference.across import across_datasets, signed_rank_test


def across(**differences_by_generator):
    rows = [
        (f"d{number}", generator, "1000", 1.0, "svm", "mixed-real", "accuracy", difference)
        for generator, differences in differences_by_generator.items()
        for number, difference in enumerate(differences)
    ]
    columns = "dataset generator per_class real_fraction classifier comparison metric difference"
    return across_datasets(pd.DataFrame(rows, columns=columns.split()), alpha=0.05)


def test_reproduces_demsars_rank_sums():
    a = np.array([768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978])
    b = np.array([763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957])
    row = across(gaussian=a / 1000 - b / 1000).iloc[0]
    assert (row.r_plus, row.r_minus) == (93, 12)
    assert (row.wins, row.losses, row.ties, row.verdict) == (10, 2, 2, "better")


@pytest.mark.parametrize("n", [5, 12, 30])
def test_p_is_scipys_exact_one(n):
    differences = np.random.default_rng(n).normal(0.3, 1, n)
    expected = stats.wilcoxon(differences, method="exact").pvalue
    assert signed_rank_test(differences)[2] == pytest.approx(expected)


def test_p_with_ties_and_zeros_is_scipys_enumerated_one():
    differences = np.array([0, 0, 1, 1, -1, 2, 3, 3.0])
    expected = stats.wilcoxon(differences, zero_method="zsplit", method=stats.PermutationMethod())
    assert signed_rank_test(differences)[2] == pytest.approx(expected.pvalue)


def test_settings_are_ranked_and_adjusted_by_holm():
    gains = np.arange(1, 9) / 100
    table = across(good=gains, bad=-gains, idle=gains * np.array([0.5, -0.5] * 4))
    assert table.q_wilcoxon[:2].tolist() == [3 * 2 / 2**8] * 2
    assert table.verdict.tolist() == ["better", "worse", "inconclusive"]
    assert table.mean_rank.tolist() == [1, 3, 2]


def test_says_when_there_are_too_few_datasets():
    assert "at least 6, and the study has 5" in across(a=[0.1] * 5).note[0]
    assert "at least 7" in across(a=[0.1] * 6, b=[0.2] * 6).note[0]
    assert across(a=[0.1] * 6).verdict[0] == "better"
    assert "only 2 of the datasets" in across(a=[0.1, 0.2] + [0] * 8).note[0]


def test_a_failed_dataset_is_named_and_its_setting_still_counts():
    table = across(whole=[0.1] * 8, broken=[0.1] * 7 + [np.nan])
    assert table.verdict.tolist() == ["better", "failed"]
    assert table.q_wilcoxon[0] == 2 * table.p_wilcoxon[0]
    assert table.note[1] == "No result for d7."
