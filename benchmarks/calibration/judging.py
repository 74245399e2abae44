"""The cells on which the interval is judged. They were fixed after it, and before any result."""

from benchmarks.calibration.cells import EVEN, ORIGINAL, Cell
from benchmarks.calibration.populations import rings, shifted, subjects, table, with_categories

JUDGING = (
    Cell("Gaussian", shifted((0.55, 0.45), 7, 1.9), 210),
    Cell("three classes", shifted((0.45, 0.3, 0.25), 5, 2.5), 170, per_class="real"),
    Cell("rare class", shifted((0.91, 0.09), 6, 2.1), 380, "logistic", per_class="real"),
    Cell("skewed", shifted((0.55, 0.45), 5, 1.7, "skewed"), 260),
    Cell("skewed", shifted((0.78, 0.22), 7, 1.6, "skewed"), 340, "logistic", 100, "copula", "real"),
    Cell("heavy-tailed", shifted(EVEN, 6, 1.7, "heavy"), 190, "logistic", per_class="real"),
    Cell("categories", with_categories(shifted((0.75, 0.25), 8, 2), 3, 5), 280, per_class="real"),
    Cell("survey (fair)", table("fair"), 360, generator="smote", per_class="real"),
    Cell("rings", rings, 200, "knn", generator="smote", per_class="real"),
    Cell("grouped", subjects(5, 1.9, one_label=True), 300, "logistic", per_class="real"),
    Cell("noise", shifted((0.55, 0.45), 7, 0), 170),
    Cell("well separated", shifted((0.55, 0.45), 5, 3.8), 160, "logistic"),
    Cell("uneven", shifted((0.8, 0.2), 7, 1.9), 230, "forest", 15, per_class="real"),
    Cell("rare class", shifted((0.95, 0.05), 5, 2.1), 1100, trials=15),
    Cell("rare class", shifted((0.94, 0.06), 4, 1.7), 450, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.6, 0.4), 6, 1.6, "skewed"), 450, trials=15, **ORIGINAL),
    Cell("health (randhie)", table("randhie"), 420, trials=15, **ORIGINAL),
    Cell("Gaussian", shifted(EVEN, 10, 2.2), 280, "logistic", 15, **ORIGINAL),
    Cell("wide", shifted((0.55, 0.45), 130, 3.4), 110, trials=15, per_class="250"),
    Cell("mixed groups", subjects(5, 1.5, one_label=False), 320, trials=15, generator="copula"),
    Cell("six classes", shifted((0.3, 0.2, 0.2, 0.1, 0.1, 0.1), 7, 2.8), 330, "knn", 15),
    Cell("heavy-tailed", shifted((0.6, 0.4), 4, 1.5, "heavy"), 1500, trials=15, per_class="80"),
)
