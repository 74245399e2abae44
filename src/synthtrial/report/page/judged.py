"""The report of finished tables: those sections of a study's report that one trial can fill."""

from synthtrial.holdout.judging import Judgement
from synthtrial.report.page.document import findings_of
from synthtrial.report.page.likeness import side_by_side
from synthtrial.report.page.templating import render
from synthtrial.report.text.judgement import THESE_MODELS


def judged_page(found: Judgement) -> str:
    tables = {name: table.to_dict("records") for name, table in found.tables.items()}
    config = vars(found.design) | {"real_fraction": [1]}
    drawn = [tables["comparisons"][0]["dataset"]]
    shares = {source: measured.shares for source, measured in found.fidelity.items()}
    return render(
        "judged.html",
        **findings_of(tables, config, drawn, len(tables["comparisons"])),
        judged=True,
        panels=drawn,
        likeness=[
            (row, side_by_side(shares[row["generator"], row["per_class"], 1.0]))
            for row in tables["fidelity"]
        ],
        unshown=[],
        these_models=THESE_MODELS,
    )
