import numpy as np
from scipy.spatial import KDTree

from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.nearest import RowSpace, nearest
from synthtrial.datasets.training_rows import TrainingRows


def test_the_nearest_rows_are_scipys_across_blocks():
    others = np.random.default_rng(0).normal(size=(5000, 3))
    points = np.vstack([others[::50], np.random.default_rng(1).normal(size=(300, 3))])
    distances, found = nearest(points, others)
    expected = KDTree(others).query(points)
    np.testing.assert_allclose(distances, expected[0])
    np.testing.assert_array_equal(found, expected[1])


def test_a_deviation_a_category_and_an_empty_cell_are_each_one_apart():
    nan = np.nan
    values = np.array(
        [[0, 0, 7, 3], [20, 1, 7, 3], [0, nan, 7, nan], [20, 0, 7, 3], [1e6, 0, 0, 0]]
    )
    dataset = Dataset("data", values, tuple("xkcg"), np.arange(5) % 2, ("a", "b"), {1: ("p", "q")})
    space = RowSpace(TrainingRows(dataset, np.arange(4)))
    moved = np.array([[10, 0, 7, 3], [0, 1, 7, 3], [0, nan, 7, 3], [0, 0, 7, nan], [0, 0, 9, 3]])
    np.testing.assert_allclose(nearest(space.points(moved), space.training[:1])[0], [1, 1, 1, 1, 0])
