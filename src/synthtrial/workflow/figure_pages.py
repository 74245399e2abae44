"""Which figures a study has, and what goes on each of their pages."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from synthtrial.config.catalog.figures import FIGURES, FigureKind
from synthtrial.config.design import StudyConfig
from synthtrial.workflow.table_tasks import Figure


class FigurePages:
    def __init__(self, config: StudyConfig) -> None:
        self._config, self._settings = config, len(config.settings())
        self.drawn = list(config.datasets)[: config.report.max_datasets]
        self.incomplete: list[str] = []  # the figures over a swept key that leave panels out
        self.pages = {name: page for kind in FIGURES.values() for name, page in self._of(kind)}

    def _of(self, kind: FigureKind) -> Iterator[tuple[str, Figure]]:
        config, settings = self._config, self._settings
        figure = Figure(kind.name, {key: getattr(config, key) for key in kind.keys})
        count = wanted = len(config.datasets) * settings
        if kind.over:
            if (steps := len(getattr(config, kind.over))) == 1:
                return
            figure.arguments["amount"], figure.datasets = kind.over, self.drawn
            count, wanted = len(self.drawn) * settings // steps, wanted // steps
        if kind.a_page is None:
            yield kind.name, figure
            return
        count = min(count, kind.most)
        if kind.over and count < wanted:
            self.incomplete.append(kind.name)
        size = kind.a_page if kind.over else _lines_a_page(count, settings, kind.a_page)
        for number, page in enumerate(pairwise([*range(0, count, size), count]), 1):
            yield kind.name if number == 1 else f"{kind.name}-{number}", replace(figure, page=page)


def _lines_a_page(lines: int, settings: int, most: int) -> int:
    """A page holds whole datasets if it can. In a sweep, each one's name takes a line too."""
    whole = most // (settings + (settings > 1))
    pages = math.ceil(lines / (whole * settings or most))
    unit = settings if whole else 1
    return unit * math.ceil(lines / unit / pages)
