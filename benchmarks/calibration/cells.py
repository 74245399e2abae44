"""A cell of the grid: a population with one study design."""

from dataclasses import dataclass

from benchmarks.calibration.populations import (
    Population,
)

TRIAL_COUNTS = (15, 100)
EVEN = (0.5, 0.5)
ORIGINAL = {"per_class": "1000", "class_weight": "none"}


@dataclass(frozen=True)
class Cell:
    """A population with one study design. Fewer trials are judged on the first of its trials."""

    population: str
    draw: Population
    rows: int
    classifier: str = "svm"
    trials: int = 100
    generator: str = "gaussian"
    per_class: str = "auto"
    class_weight: str = "auto"

    @property
    def datasets(self) -> int:
        return 200 if self.trials > 15 else 400

    @property
    def name(self) -> str:
        design = f"{self.generator} {self.per_class}" + ", unweighted" * (
            self.class_weight == "none"
        )
        return f"{self.population}, {self.rows} rows, {self.classifier}, {design}"
