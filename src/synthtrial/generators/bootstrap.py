"""The control: real rows, repeated."""

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.generators.per_class import ClassGenerator


class BootstrapGenerator(ClassGenerator):
    """Draws training rows with replacement. What it gains comes from weight, not from new rows."""

    INDICATORS = False
    FILLED = False

    def sample_class(self, rows: Floats, count: int, rng: np.random.Generator) -> Floats:
        return rows[rng.integers(len(rows), size=count)]
