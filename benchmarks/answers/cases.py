"""The populations and sweeps. Each sweep is judged whole, and on its first few settings."""

from dataclasses import dataclass

from benchmarks.calibration.cells import EVEN
from benchmarks.calibration.populations import Population, rings, shifted, table
from synthtrial.config.design import Design

GENERATORS = ("gaussian", "shrunk_gaussian", "copula", "kde")
AMOUNTS = (150, 40, "real", 20, 80, 300)


@dataclass(frozen=True)
class Case:
    name: str
    draw: Population
    rows: int
    classifier: str = "svm"
    trials: int = 15
    sweeps: tuple[tuple[int, int], ...] = ((1, 1), (3, 2), (4, 6))  # generators, and amounts
    is_noise: bool = False

    def design(self, generators: int, amounts: int) -> Design:
        given = {"generators": GENERATORS[:generators], "per_class": AMOUNTS[:amounts]}
        # The metric must not change with a dataset's chance class counts.
        return Design.model_validate(given | {"trials": self.trials, "metric": "balanced_accuracy"})


FEW = ((1, 1), (3, 1))
CASES = (
    Case("Gaussian, 20 columns", shifted(EVEN, 20, 2), 100),
    Case("skewed", shifted((0.55, 0.45), 4, 1.5, "skewed"), 200),
    Case("noise", shifted(EVEN, 6, 0), 120, is_noise=True),
    Case("survey (fair)", table("fair"), 300, sweeps=((1, 1), (3, 2))),
    Case("uneven", shifted((0.85, 0.15), 6, 1.8), 400, sweeps=((1, 1), (3, 2))),
    Case("Gaussian, neighbours", shifted(EVEN, 6, 1.5), 150, "knn", sweeps=((1, 1), (3, 2))),
    Case("rings, neighbours", rings, 250, "knn", sweeps=FEW),
    Case("heavy-tailed, 100 trials", shifted(EVEN, 8, 2, "heavy"), 150, trials=100, sweeps=FEW),
)
