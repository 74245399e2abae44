import numpy as np
import pandas as pd
import pytest

from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import load_dataset


@pytest.fixture
def clinic():
    """Forty patients, with numbers, categories, truth values and two empty cells."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "größe": rng.normal(170, 9, 40).round(1),
            "income": rng.normal(30_000, 9000, 40).round(2),
            "visits": rng.integers(0, 9, 40),
            "city": rng.choice(["Köln", "New York", "Paris"], 40),
            "smoker": rng.choice([True, False], 40),
            "dose": rng.random(40).round(3),
            "label": rng.choice(["ill", "well"], 40),
        }
    )
    frame.loc[[3, 7], "dose"] = np.nan
    return frame


@pytest.fixture
def load(tmp_path):
    """Load a path, or text or bytes that are first saved as a file without an extension."""

    def load(content, **keys):
        if isinstance(content, str | bytes):
            path = tmp_path / "data"
            path.unlink(missing_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        return load_dataset("clinic", DatasetConfig(source=str(content), **keys))

    return load


@pytest.fixture
def assert_same():
    def assert_same(found, expected, names=True):
        np.testing.assert_array_equal(found.values, expected.values)
        np.testing.assert_array_equal(found.labels, expected.labels)
        assert (found.classes, found.categories) == (expected.classes, expected.categories)
        assert not names or found.columns == expected.columns
        assert found.values.flags.c_contiguous and found.values.dtype == np.float64

    return assert_same
