"""The report as steps."""

from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.config.arms import Setting
from synthtrial.config.catalog.figures import FIGURES
from synthtrial.config.design import StudyConfig
from synthtrial.workflow import paths
from synthtrial.workflow.figure_pages import FigurePages
from synthtrial.workflow.keys import version
from synthtrial.workflow.plan import Plan
from synthtrial.workflow.steps import File, Step, stage
from synthtrial.workflow.table_tasks import Figure, Panels, Report

_MOST_GENERATORS = 7  # whose rows are shown beside the real ones
# As inputs, these would start the experiment whenever it is outdated.
_REUSE = {
    "reuse_attempts": paths.REUSE_TABLES["attempts"],
    "reuse_rates": paths.REUSE_TABLES["rates"],
    "reuse_figure": paths.REUSE_FIGURE["svg"],
}


class ReportPlan:
    def __init__(self, plan: Plan) -> None:
        self.steps, self._plan = plan.steps, plan
        self._figures = FigurePages(plan.config)

    @stage(paths.PROJECT)
    def project(self, dataset: str, generator: str, per_class: str, real_fraction: str) -> Step:
        return self._plan.one_trial(dataset, generator, per_class, real_fraction, 0)

    @stage(paths.PANELS)
    def panels(self, dataset: str) -> Step:
        plan, own = self._plan, {"dataset": dataset}
        loaded, scores, tests = plan.loaded(dataset), plan.differences(own), plan.test(own)
        setting = _shown(loaded.design)
        names = [entry.name for entry in plan.config.generators[:_MOST_GENERATORS] if loaded.blocks]
        place = own | {key: str(value) for key, value in setting.items()}
        inputs: dict[str, File | list[File]] = {
            **{name: scores[name] for name in ("trials", "recalls")},
            **{name: tests[name] for name in ("tests", "nulls")},
            "projections": [self.project(place | {"generator": g})["projection"] for g in names],
        }
        return Step(Panels(dataset, setting, names), inputs)

    @stage(paths.FIGURE)
    def figure(self, figure: str) -> Step:
        if figure not in (pages := self._figures.pages):
            raise UserError(f'no figure "{figure}". This study has {", ".join(pages)}.')
        task: Figure = pages[figure]
        return Step(task, {"table": self._plan.adjust({})[FIGURES[task.kind].table]})

    @stage(paths.REPORT)
    def report(self) -> Step:
        plan, figures = self._plan, self._figures
        drawn = [self.figure({"figure": name}) for name in figures.pages]
        inputs: dict[str, File | list[File]] = {
            **{name: plan.adjust({})[name] for name in ("comparisons", "across", "notes")},
            "descriptions": plan.of_each_dataset(plan.load, "description"),
            "panels": [self.panels({"dataset": name})["panels"] for name in figures.drawn],
            "figures": [step["svg"] for step in drawn],
            "pdfs": [step["pdf"] for step in drawn],
        }
        task = Report(
            *(figures.drawn, list(figures.pages), figures.incomplete, _shown(plan.config)),
            most_lines=FIGURES["forest"].most,
            versions={name: version(name) for name in ("jinja2", "matplotlib", "snakemake")},
        )
        return Step(task, inputs, optional=_REUSE, announced=True)


def _shown(design: StudyConfig) -> dict[str, Any]:
    """A dataset's own figures show the first setting that has the most rows."""
    return max(design.settings(), key=_amounts)._asdict()


def _amounts(setting: Setting) -> tuple[float, int]:
    amount = setting.per_class
    return setting.real_fraction, int(amount) if amount.isdecimal() else -(amount == "balance")
