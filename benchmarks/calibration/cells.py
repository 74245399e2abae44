"""The grid. The interval is tuned on the development cells alone, and judged on the others."""

from dataclasses import dataclass

from benchmarks.calibration.populations import (
    Population,
    rings,
    shifted,
    subjects,
    table,
    with_categories,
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


DEVELOPMENT = (
    Cell("noise", shifted(EVEN, 10, 0), 150, per_class="150"),
    Cell("Gaussian", shifted(EVEN, 8, 1.5), 150),
    Cell("skewed", shifted((0.6, 0.4), 5, 1.5, "skewed"), 200, per_class="150"),
    Cell("uneven", shifted((0.85, 0.15), 5, 1.5), 300, per_class="real"),
    Cell("uneven", shifted((0.8, 0.2), 5, 1.2), 200, per_class="200", class_weight="none"),
    Cell("grouped", subjects(5, 1.5, one_label=True), 200, "logistic", per_class="real"),
    Cell("survey (fair)", table("fair"), 250, "logistic", generator="copula", per_class="real"),
    Cell("rings", rings, 150, "knn", generator="kde", per_class="150"),
    Cell("heavy-tailed", shifted(EVEN, 4, 2, "heavy"), 150, generator="smote", per_class="real"),
    Cell("rare class", shifted((0.96, 0.04), 4, 2), 500, trials=15, **ORIGINAL),
    Cell("rare class", shifted((0.96, 0.04), 4, 2), 500, trials=15),
    Cell("skewed", shifted((0.6, 0.4), 5, 1.5, "skewed"), 1000, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.6, 0.4), 5, 1.5, "skewed"), 1000, trials=15),
    Cell("skewed", shifted((0.75, 0.25), 4, 1.5, "skewed"), 400, "logistic", 15, **ORIGINAL),
    Cell("imbalanced noise", shifted((0.69, 0.31), 10, 0), 160, trials=15, **ORIGINAL),
    Cell("five classes", shifted((0.45, 0.25, 0.15, 0.1, 0.05), 5, 2), 200, "knn", 15),
    Cell("Gaussian", shifted((0.7, 0.3), 6, 1.5), 150, "forest", 15, per_class="real"),
    Cell("survey (fair)", table("fair"), 400, trials=15, **ORIGINAL),
    Cell("categories", with_categories(shifted(EVEN, 5, 1.5), 2, 3), 200, trials=15),
    Cell("Gaussian", shifted((0.55, 0.45), 12, 2), 220),
    Cell("heavy-tailed", shifted((0.6, 0.4), 6, 1.8, "heavy"), 120, "logistic"),
    Cell("rare class", shifted((0.93, 0.07), 5, 1.8), 400),
    Cell("skewed", shifted((0.65, 0.35), 4, 1.2, "skewed"), 300, per_class="real"),
    Cell(
        "categories",
        with_categories(shifted((0.7, 0.3), 6, 1.8), 3, 4),
        250,
        "logistic",
        per_class="real",
    ),
    Cell("mixed groups", subjects(6, 1.2, one_label=False), 300, per_class="real"),
    Cell(
        "health (randhie)", table("randhie"), 350, "logistic", generator="copula", per_class="real"
    ),
    Cell(
        "three classes",
        shifted((0.5, 0.3, 0.2), 5, 2.2),
        180,
        "knn",
        generator="smote",
        per_class="real",
    ),
    Cell("noise", shifted((0.55, 0.45), 6, 0), 130, per_class="100"),
    Cell("uneven", shifted((0.75, 0.25), 6, 1.4), 240, per_class="250", class_weight="none"),
    Cell("rings", rings, 250, "forest", 15, per_class="real"),
    Cell("uneven", shifted((0.85, 0.15), 5, 1.8), 300, "forest", 15, "smote", "real"),
    Cell("wide", shifted((0.55, 0.45), 150, 3), 90, trials=15),
    Cell("well separated", shifted(EVEN, 4, 3.5), 120, trials=15, **ORIGINAL),
    Cell("rare class", shifted((0.93, 0.07), 5, 1.8), 400, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.65, 0.35), 4, 1.2, "skewed"), 700, trials=15, **ORIGINAL),
    Cell("health (randhie)", table("randhie"), 300, trials=15, **ORIGINAL),
    Cell("rare class", shifted((0.95, 0.05), 6, 2), 2000, trials=15),
    Cell("rare class", shifted((0.92, 0.08), 4, 1.6), 500, "logistic", 15, class_weight="none"),
    Cell("grouped", subjects(4, 1.8, one_label=True), 240, trials=15, generator="copula"),
    Cell("three classes", shifted((0.5, 0.3, 0.2), 5, 2.2), 200, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.65, 0.35), 4, 1.2, "skewed"), 1500, trials=15, per_class="40"),
    Cell("Gaussian", shifted((0.55, 0.45), 12, 2), 400, "logistic", per_class="25"),
)

JUDGING = (
    Cell("Gaussian", shifted((0.6, 0.4), 9, 1.7), 180),
    Cell("rare class", shifted((0.9, 0.1), 7, 2), 320, per_class="real"),
    Cell("skewed", shifted((0.55, 0.45), 6, 1.6, "skewed"), 240, per_class="real"),
    Cell("heavy-tailed", shifted((0.7, 0.3), 4, 1.6, "heavy"), 260, "logistic", per_class="real"),
    Cell(
        "categories", with_categories(shifted(EVEN, 7, 2), 4, 3), 160, "logistic", per_class="real"
    ),
    Cell("survey (fair)", table("fair"), 320, "logistic", generator="smote", per_class="real"),
    Cell("four classes", shifted((0.4, 0.3, 0.2, 0.1), 6, 2.4), 220, "knn", per_class="real"),
    Cell("mixed groups", subjects(4, 1.6, one_label=False), 280, "logistic", per_class="real"),
    Cell("Gaussian", shifted((0.6, 0.4), 8, 1.8), 200, "forest", 15, "copula", "real"),
    Cell("rare class", shifted((0.94, 0.06), 6, 2.2), 900, trials=15),
    Cell("rare class", shifted((0.95, 0.05), 3, 1.6), 600, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.7, 0.3), 5, 1.4, "skewed"), 500, trials=15, **ORIGINAL),
    Cell("survey (fair)", table("fair"), 260, trials=15, **ORIGINAL),
    Cell("noise", shifted((0.6, 0.4), 8, 0), 150, trials=15),
    Cell("wide", shifted(EVEN, 110, 3.2), 100, trials=15, per_class="300"),
    Cell("grouped", subjects(6, 2, one_label=True), 360, trials=15, generator="smote"),
    Cell("heavy-tailed", shifted(EVEN, 5, 1.8, "heavy"), 1000, trials=15, per_class="50"),
    Cell("skewed", shifted((0.65, 0.35), 8, 1.8, "skewed"), 320, per_class="real"),
    Cell("health (randhie)", table("randhie"), 280, generator="smote", per_class="real"),
)
