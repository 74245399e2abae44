"""`synthtrial.generate` gives a table in the form of the one that it was given."""

import numpy as np
import pandas as pd
import pytest

from synthtrial import KdeGenerator, UserError, generate

pytestmark = pytest.mark.filterwarnings("ignore:The generator")
ROWS = 300


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(400, size=ROWS), unit="D")
    return pd.DataFrame(
        {
            " size ": rng.lognormal(size=ROWS).astype("float32"),
            7: rng.poisson(2, ROWS).astype("uint8"),
            "stay": pd.Series(rng.integers(9, size=ROWS), dtype="Int16").mask(
                rng.random(ROWS) < 0.1
            ),
            "ill": pd.Categorical(rng.choice(["no", "yes"], ROWS, p=[0.8, 0.2]), ["yes", "no"]),
            "grade": pd.Categorical(rng.choice(["lo", "hi", None], ROWS), ["lo", "-", "hi"], True),
            "zip": rng.choice(["007", "010", "TRUE", "New  York"], ROWS),
            "member": rng.random(ROWS) < 0.3,
            "seen": days.tz_localize("UTC").tz_convert("Asia/Tokyo"),
            "wait": pd.to_timedelta(rng.integers(60, size=ROWS), unit="s"),
        }
    )


@pytest.mark.parametrize("generator", ["cart", "gaussian", KdeGenerator(bandwidth=1)])
def test_names_types_categories_ranges_and_gaps_are_the_sources(table, generator):
    X, y = generate(table, "ill", generator=generator, rows=3000, keep="seen")
    real = table.drop(columns="ill")
    assert X.dtypes.equals(real.dtypes)
    assert (y.name, y.dtype, len(y)) == ("ill", table["ill"].dtype, 3000)
    assert y.value_counts().equals(10 * table["ill"].value_counts())
    assert y[:100].nunique() == 2
    for name in ("grade", "zip", "member"):
        assert set(X[name].dropna()) == set(real[name].dropna())
    for name in (" size ", 7, "stay", "seen", "wait"):
        assert X[name].dropna().between(real[name].min(), real[name].max()).all()
        assert X[name].nunique() > 5
    np.testing.assert_allclose(X.isna().mean(), real.isna().mean(), atol=0.03)
    assert X[7].mean() == pytest.approx(real[7].mean(), abs=0.2)  # rounded, and not cut off


def test_arrays_give_arrays_and_the_seed_decides_them():
    labels = np.repeat([-1, 5, 7], [70, 29, 1])
    rows = np.random.default_rng(0).integers(50, size=(100, 3), dtype=np.int32)
    rows[:, 0] += 20 * labels
    X, y = generate(rows, labels)
    assert (X.dtype, X.shape, y.dtype) == (np.int32, (100, 3), labels.dtype)
    assert (X[:, 0] - 20 * y < 50).all() & (X[:, 0] - 20 * y >= 0).all()
    np.testing.assert_array_equal(generate(rows, labels)[0], X)
    assert (generate(rows, labels, seed=1)[0] != X).any()
    for keys, counts in [
        ({"rows": 10}, [7, 2, 1]),
        ({"rows": 3}, [1, 1, 1]),
        ({"per_class": 4}, [4, 4, 4]),
        ({"per_class": "balance"}, [0, 41, 69]),
    ]:
        y = generate(rows, labels, **keys)[1]
        assert [(y == label).sum() for label in (-1, 5, 7)] == counts


def test_warnings_name_left_out_columns_and_count_copies(table):
    with pytest.warns(UserWarning) as caught:
        X, _ = generate(table.drop(columns="ill"), table["ill"], generator="bootstrap", drop="zip")
    assert not {"seen", "zip"} & set(X)
    assert [str(warning.message) for warning in caught] == [
        'Column "seen" is left out: a date or time.',
        "The generator repeated a real row's features in 300 of its 300 rows.",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rows": 1}, "whole number from 2"),
        ({"rows": 2.5}, "whole number from 2"),
        ({"rows": 5, "per_class": 5}, "not both"),
        ({"per_class": "many"}, "`real`, `balance` or"),
        ({"per_class": "balance"}, "adds no row"),
        ({"generator": "kart"}, 'Did you mean "cart"'),
        ({"generator": object()}, "the generator failed: object is not a generator"),
        ({"row": 5}, 'Did you mean "rows"'),
    ],
)
def test_a_mistake_gets_a_short_message(keys, message):
    with pytest.raises(UserError, match=message):
        generate(np.random.default_rng(0).normal(size=(20, 2)), [0, 1] * 10, **keys)
