from typing import get_args

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from synthtrial.config.arms import Correction
from synthtrial.inference.multiplicity import adjusted


@pytest.mark.parametrize("correction", get_args(Correction))
@pytest.mark.parametrize("size", [1, 2, 7, 300])
def test_q_values_are_statsmodels_to_the_last_bit(correction, size):
    p_values = (np.random.default_rng(size).random(size) ** 4).round(3)
    expected = multipletests(p_values, method=correction)[1]
    np.testing.assert_array_equal(adjusted(p_values, correction), expected)
