"""A result of `compare`, as a notebook shows it."""

from typing import TYPE_CHECKING

import pandas as pd

from synthtrial.report.page.templating import render
from synthtrial.report.text.phrases import swept_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def study_html(comparisons: pd.DataFrame, notes: pd.DataFrame, alpha: float, margin: float) -> str:
    rows = comparisons.to_dict("records")
    return render(
        "notebook.html",
        rows=rows,
        swept=swept_columns(rows),
        notes=notes["text"].tolist(),
        alpha=alpha,
        margin=margin,
    )


def study_figure(comparisons: pd.DataFrame, alpha: float, margin: float) -> "Figure":
    from synthtrial.report.figures.forest import forest_figure

    return forest_figure(comparisons.to_dict("records"), alpha, margin)
