"""The cells on which the interval is judged. Each was fixed before its own result."""

from benchmarks.calibration.cells import EVEN, ORIGINAL, Cell
from benchmarks.calibration.populations import rings, shifted, subjects, table, with_categories

JUDGING = (
    Cell("Gaussian", shifted(EVEN, 9, 2.1), 230),
    Cell("three classes", shifted((0.4, 0.4, 0.2), 6, 2.3), 190, per_class="real"),
    Cell("rare class", shifted((0.89, 0.11), 5, 1.9), 350, "logistic", per_class="real"),
    Cell("skewed", shifted(EVEN, 6, 1.8, "skewed"), 280),
    Cell("skewed", shifted((0.8, 0.2), 5, 1.7, "skewed"), 310, "logistic", 100, "copula", "real"),
    Cell("heavy-tailed", shifted((0.55, 0.45), 5, 1.9, "heavy"), 220, "logistic", per_class="real"),
    Cell("categories", with_categories(shifted((0.77, 0.23), 7, 1.9), 4, 4), 300, per_class="real"),
    Cell("health (randhie)", table("randhie"), 330, generator="smote", per_class="real"),
    Cell("rings", rings, 180, "knn", generator="smote", per_class="real"),
    Cell("grouped", subjects(4, 2.1, one_label=True), 320, "logistic", per_class="real"),
    Cell("noise", shifted(EVEN, 5, 0), 190),
    Cell("well separated", shifted(EVEN, 6, 3.6), 180, "logistic"),
    Cell("uneven", shifted((0.78, 0.22), 5, 2), 260, "forest", 15, per_class="real"),
    Cell("rare class", shifted((0.94, 0.06), 7, 2.3), 1000, trials=15),
    Cell("rare class", shifted((0.95, 0.05), 5, 1.9), 550, trials=15, **ORIGINAL),
    Cell("skewed", shifted((0.62, 0.38), 5, 1.7, "skewed"), 550, trials=15, **ORIGINAL),
    Cell("survey (fair)", table("fair"), 340, trials=15, **ORIGINAL),
    Cell("Gaussian", shifted((0.55, 0.45), 8, 2), 250, "logistic", 15, **ORIGINAL),
    Cell("wide", shifted(EVEN, 140, 3.1), 120, trials=15, per_class="250"),
    Cell("mixed groups", subjects(6, 1.7, one_label=False), 360, trials=15, generator="copula"),
    Cell("five classes", shifted((0.3, 0.25, 0.2, 0.15, 0.1), 6, 2.6), 300, "knn", 15),
    Cell("heavy-tailed", shifted((0.55, 0.45), 6, 1.7, "heavy"), 1300, trials=15, per_class="70"),
    # Only these were still unseen when the metrics of scores got their weights.
    Cell("heavy-tailed", shifted((0.6, 0.4), 7, 2, "heavy"), 170, "logistic", per_class="real"),
    Cell("skewed", shifted((0.55, 0.45), 5, 2, "skewed"), 240, "logistic", per_class="real"),
    Cell("Gaussian", shifted((0.8, 0.2), 6, 2.2), 270, "logistic"),
    Cell("heavy-tailed", shifted(EVEN, 4, 2.1, "heavy"), 200, "knn", per_class="real"),
)
