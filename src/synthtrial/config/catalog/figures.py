"""The study's main figures. Each is written to `results/paper/`, and is at hand in the report."""

from typing import NamedTuple


class FigureKind(NamedTuple):
    name: str  # of its files
    code: str  # under synthtrial.report.figures: it takes the table's rows, and returns a Sheet
    keys: tuple[str, ...] = ()  # the config keys that it takes as arguments
    table: str = "comparisons"
    # With this, it has a line for each dataset and setting, and takes a slice of them as `page`.
    a_page: int | None = None
    most: int = 1_000
    # A key that must be swept, which it takes as `amount`. A panel then holds that key's settings,
    # and only datasets with figures of their own are drawn.
    over: str | None = None

    @property
    def target(self) -> str:
        return f"synthtrial.report.figures.{self.code}"


FIGURES = {
    kind.name: kind
    for kind in (
        FigureKind("forest", "forest:forest_figure", ("alpha", "margin"), a_page=50),
        FigureKind("correction", "correction:correction_figure", ("alpha", "correction")),
        *(
            FigureKind(
                f"curves_{key}", "curves:curves_figure", ("alpha",), a_page=12, most=48, over=key
            )
            for key in ("per_class", "real_fraction")
        ),
    )
}
