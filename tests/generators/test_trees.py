"""`cart` and `arf`: what they keep of a mixed table, which no normal model could."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from synthtrial import ArfGenerator, CartGenerator, UserError
from synthtrial.generators.arf import _pruned_leaves
from synthtrial.generators.donors import Leaves

BOTH = pytest.mark.parametrize("kind", [CartGenerator, ArfGenerator])


def drawn(generator, table, count=3000):
    return generator.fit(table, np.zeros(len(table), int)).sample({0: count}, 0)[0]


@pytest.fixture(scope="module")
def table():
    rng, rows = np.random.default_rng(0), 1000
    x, town = rng.uniform(-1, 1, rows), rng.integers(6, size=rows)
    return pd.DataFrame(
        {
            "x": x,
            "bowl": x**2 + rng.normal(0, 0.02, rows),
            "town": pd.Categorical.from_codes(town, list("abcdef")),
            "region": pd.Categorical.from_codes(town % 3, list("uvw")),
            "spent": np.where(rng.random(rows) < 0.6, 0, rng.lognormal(0, 2, rows)),
            "visits": np.where(x > 0.5, np.nan, rng.poisson(40, rows)),
            "stamp": 1.7e12 + 100 * x,
        }
    )


@BOTH
def test_curves_categories_skew_and_gaps_are_kept(kind, table):
    made = drawn(kind(), table)
    # With independent columns these would be 0, a third, 0.62 and 0.
    assert stats.pearsonr(made["x"] ** 2, made["bowl"]).statistic > 0.8
    assert (made["town"].cat.codes % 3 == made["region"].cat.codes).mean() > 0.7
    assert (made["visits"].isna() == (made["x"] > 0.5)).mean() > 0.9
    assert stats.pearsonr(made["x"], made["stamp"] - 1.7e12).statistic > 0.9
    for name in ("x", "bowl", "spent", "visits"):
        real, own = table[name].dropna(), made[name].dropna()
        assert stats.ks_2samp(own, real).statistic < 0.04
        assert own.between(real.min(), real.max()).all()
    assert (made["visits"].dropna() % 1 == 0).all()
    assert len(made.merge(table)) < 0.05 * len(made)


def test_cart_draws_from_the_leaves_of_a_tree_worked_by_hand():
    """Ten rows allow one split, five and five, so y is uniform on the half that x is in."""
    made = drawn(CartGenerator(), np.column_stack([np.arange(10), np.arange(10) ** 2]), 20_000)
    shares = pd.crosstab(made[:, 0], made[:, 1], normalize=True)
    np.testing.assert_allclose(shares, np.kron(np.eye(2), np.full((5, 5), 0.02)), atol=0.004)


def test_cart_finds_a_columns_partner_in_a_wide_table():
    rows = np.random.default_rng(0).normal(size=(100, 70))
    rows[:, 69] = -rows[:, 60]
    assert np.corrcoef(drawn(CartGenerator(), rows, 500).T)[60, 69] < -0.9


def test_pruning_leaves_no_leaf_with_few_real_rows():
    rows = np.random.default_rng(0).normal(size=(400, 3)).astype(np.float32)
    tree = DecisionTreeClassifier(random_state=0).fit(rows, np.arange(400) // 200).tree_
    assert np.unique(tree.apply(rows[:200]), return_counts=True)[1].min() == 1
    sizes = np.unique(_pruned_leaves(tree, rows[:200], 5), return_counts=True)[1]
    assert sizes.min() >= 5
    assert len(sizes) > 5


def test_a_donor_is_any_row_of_its_leaf_in_any_tree():
    leaves, rng = Leaves(np.array([[1, 2, 1, 2], [4, 4, 4, 6]])), np.random.default_rng(0)
    found = {leaf: set(leaves.donors(np.full(50, leaf), rng)) for leaf in (1, 2, 4, 6)}
    assert found == {1: {0, 2}, 2: {1, 3}, 4: {0, 1, 2}, 6: {3}}


@BOTH
def test_params_are_cloned_and_checked(kind):
    with pytest.raises(UserError, match="`min_samples_leaf` must be a whole number"):
        clone(kind(min_samples_leaf=0)).fit([[0.0], [1.0]], [0, 1])
