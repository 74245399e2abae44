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
    amounts: tuple[int | str, ...] = AMOUNTS

    def design(self, generators: int, amounts: int) -> Design:
        given = {"generators": GENERATORS[:generators], "per_class": self.amounts[:amounts]}
        # The metric must not change with a dataset's chance class counts.
        return Design.model_validate(given | {"trials": self.trials, "metric": "balanced_accuracy"})


FEW = ((1, 1), (3, 1))
# The rule for a recommendation was chosen on these, and is judged on the others.
DEVELOPMENT = (
    Case("Gaussian, 20 columns", shifted(EVEN, 20, 2), 100),
    Case("skewed", shifted((0.55, 0.45), 4, 1.5, "skewed"), 200),
    Case("noise", shifted(EVEN, 6, 0), 120, is_noise=True),
    Case("survey (fair)", table("fair"), 300, sweeps=((1, 1), (3, 2))),
    Case("uneven", shifted((0.85, 0.15), 6, 1.8), 400, sweeps=((1, 1), (3, 2))),
    Case("Gaussian, neighbours", shifted(EVEN, 6, 1.5), 150, "knn", sweeps=((1, 1), (3, 2))),
    Case("rings, neighbours", rings, 250, "knn", sweeps=FEW),
    Case("heavy-tailed, 100 trials", shifted(EVEN, 8, 2, "heavy"), 150, trials=100, sweeps=FEW),
)
SOME = ((1, 1), (3, 2))
DEFAULT = ("auto", 60)
JUDGING = (
    Case("Gaussian, 14 columns", shifted((0.55, 0.45), 14, 1.8), 120),
    Case("heavy-tailed", shifted(EVEN, 5, 1.6, "heavy"), 180),
    Case("noise, 9 columns", shifted((0.6, 0.4), 9, 0), 140, is_noise=True),
    Case("health (randhie)", table("randhie"), 400, sweeps=SOME, amounts=DEFAULT),
    Case("rare class", shifted((0.9, 0.1), 5, 2), 350, sweeps=SOME, amounts=DEFAULT),
    Case("three classes", shifted((0.4, 0.35, 0.25), 6, 2), 160, sweeps=FEW, amounts=DEFAULT),
    Case("skewed, neighbours", shifted(EVEN, 5, 1.8, "skewed"), 200, "knn", sweeps=SOME),
    Case("rings, 150 rows", rings, 150, "knn", sweeps=FEW),
    Case("skewed, 100 trials", shifted(EVEN, 6, 2, "skewed"), 130, trials=100, sweeps=FEW),
)
