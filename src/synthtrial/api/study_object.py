"""What `compare` and `judge` return."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import pandas as pd

from synthtrial.config.design import Design
from synthtrial.holdout.given_tables import GivenDesign
from synthtrial.report.text.judgement import judgement_summary
from synthtrial.report.text.terminal import summary


@dataclass(frozen=True, repr=False)
class Study:
    """The tables of one dataset's study. They equal the workflow's tables of the same names."""

    config: Design  # with every `auto` but that of `per_class` resolved
    answers: pd.DataFrame
    ranking: pd.DataFrame
    curve: pd.DataFrame
    fidelity: pd.DataFrame
    comparisons: pd.DataFrame
    across: pd.DataFrame
    trials: pd.DataFrame
    differences: pd.DataFrame
    recalls: pd.DataFrame
    generation: pd.DataFrame
    notes: pd.DataFrame

    @classmethod
    def of(cls, design: Design, tables: Mapping[str, pd.DataFrame]) -> Self:
        return cls(design, **{field.name: tables[field.name] for field in fields(cls)[1:]})

    def __repr__(self) -> str:
        if isinstance(self.config, GivenDesign):
            tables = {name: table for name, table in vars(self).items() if name != "config"}
            return judgement_summary(tables, self.config)
        return summary(vars(self), self.config)

    def _repr_html_(self) -> str:
        from synthtrial.report.page.notebook import study_html

        return study_html(vars(self), self.config)

    def plot(self) -> Any:
        """A matplotlib figure of every difference, with its interval and the margin."""
        from synthtrial.report.page.notebook import study_figure

        return study_figure(self.comparisons, self.config.alpha, self.config.margin)
