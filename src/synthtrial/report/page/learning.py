"""The real arm's learning curve, with the leading settings' scores and the worth marked."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from synthtrial.config.arms import QUESTIONS
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.report.figures.scales import Scale
from synthtrial.report.page.frame import Frame
from synthtrial.report.text.phrases import Row


def learning_curve(points: Sequence[Row], answers: Sequence[Row]) -> dict[str, Any]:
    """One scope's figure. Rows lie on a logarithmic scale, on which the worth was read off too."""
    metric, rows = METRICS[points[0]["metric"]], [point["n_train"] for point in points]
    leading = {QUESTIONS[row["question"]]: row for row in answers if row["answer"] != "failed"}
    most = 1 if metric.sign > 0 else math.inf
    bars = [
        [
            min(points[-1]["mean"] - metric.sign * point[end], most)
            for end in ("gain_low", "gain_high")
        ]
        for point in points
    ]
    heights = [*np.ravel(bars), *(row["score"] for row in leading.values())]
    frame = Frame(Scale.around(np.log(rows)), Scale.around(heights), left=38, right=236)
    xs, ys = frame.x(np.log(rows)), frame.y(np.array([point["mean"] for point in points]))

    def across(count: float) -> float:
        return float(np.clip(frame.x(math.log(np.clip(count, 0.1, 1e12))), frame.left, frame.right))

    worth = leading.get("generated")
    return {
        "metric": metric.title,
        "frame": frame,
        "points": list(zip(rows, xs, ys, frame.y(np.array(bars)), strict=True)),
        "leading": leading,
        "worth": worth and [across(worth[f"worth_{key}"]) for key in ("low", "rows", "high")],
        "is_bounded": worth and 0 < worth["worth_low"] <= worth["worth_high"] < math.inf,
    }
