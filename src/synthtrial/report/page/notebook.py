"""A result of `compare`, as a notebook shows it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from synthtrial.config.design import Design
from synthtrial.report.page.templating import render
from synthtrial.report.text.brief import briefs
from synthtrial.report.text.phrases import deciding, swept_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def study_html(tables: Mapping[str, Any], design: Design) -> str:
    rows = {name: tables[name].to_dict("records") for name in ("answers", "ranking", "comparisons")}
    return render(
        "notebook.html",
        briefs=briefs(rows, design.margin, design.correction),
        rows=rows["comparisons"],
        swept=swept_columns(rows["comparisons"]),
        notes=tables["notes"]["text"].tolist(),
        alpha=design.alpha,
        margin=design.margin,
        judged=design.trials == 1,
        anchor=lambda row, name: "",
    )


def study_figure(comparisons: pd.DataFrame, alpha: float, margin: float) -> "Figure":
    from synthtrial.report.figures.forest import forest_figure

    return forest_figure(deciding(comparisons.to_dict("records")), alpha, margin)
