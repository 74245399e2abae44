"""Real and generated rows of one trial, seen in two dimensions.

The view is the first two principal components of standardized training rows, found from their
Gram matrix. It works on a sample of each class and of the columns, so its cost does not grow with
the dataset, and only the sampled Gaussian draws are expanded.
"""

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.base.seeding import stream
from synthtrial.datasets.sampling import narrowed, sample, sample_classes
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import Generated

ROWS = 300  # of each origin, shared equally among the classes
COLUMNS = 1_000


def project(whole: TrainingRows, generated: Generated, seed: int) -> pd.DataFrame:
    """A row for each point: its origin, class and place, and each axis's share of the variance.

    The real points and the axes do not depend on `generated`, so generators can be compared.
    """
    dataset, positions = whole.dataset, whole.positions
    rng = stream(seed, dataset.name, 0, "projection")
    columns = sample(np.arange(len(dataset.columns)), COLUMNS, rng)
    training = TrainingRows(narrowed(dataset, columns), positions)
    quota = max(ROWS // len(dataset.classes), 1)
    shown = positions[sample_classes(training.labels, quota, rng)]
    real = training.encoded(shown)
    some = generated.some(whole, columns, quota, rng)
    made, labels = training.encoding.expand(some.values), some.labels
    points, shares = _components(real, np.vstack([real, made]))
    return pd.DataFrame(
        {
            "origin": ["real"] * len(real) + ["generated"] * len(made),
            "class": [dataset.classes[label] for label in (*dataset.labels[shown], *labels)],
            "x": points[:, 0],
            "y": points[:, 1],
            "share_x": shares[0],
            "share_y": shares[1],
            "columns_used": len(columns),
        }
    )


def _components(fitted: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """`rows` on the first two components of `fitted`. A component that it lacks is all zero."""
    mean = fitted.mean(axis=0)
    spread = np.where(np.ptp(fitted, axis=0) > 0, fitted.std(axis=0), np.inf)
    standard = (fitted - mean) / spread
    values, vectors = np.linalg.eigh(standard @ standard.T)
    axes, shares = np.zeros((2, fitted.shape[1])), np.zeros(2)
    for place, (value, vector) in enumerate(zip(values[:-3:-1], vectors.T[:-3:-1], strict=True)):
        if value > 1e-9 * values[-1]:
            axis = vector @ standard / np.sqrt(value)
            # An eigenvector's sign is arbitrary. Rounding keeps ties from depending on the BLAS.
            axes[place] = axis * np.sign(axis[np.abs(axis).round(9).argmax()])
            shares[place] = value / values.sum()
    return (rows - mean) / spread @ axes.T, shares
