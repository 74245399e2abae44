"""The report as steps."""

from synthtrial.base.errors import UserError
from synthtrial.config.catalog.figures import FIGURES
from synthtrial.workflow import paths
from synthtrial.workflow.figure_pages import FigurePages
from synthtrial.workflow.keys import version
from synthtrial.workflow.plan import Plan
from synthtrial.workflow.steps import File, Step, stage
from synthtrial.workflow.table_tasks import Figure, Panels, Report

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

    @stage(paths.PANELS)
    def panels(self, dataset: str) -> Step:
        """Which setting leads is not known yet, so it gets all that use the most real rows."""
        plan, own = self._plan, {"dataset": dataset}
        scores, tests, most = plan.differences(own), plan.test(own), max(plan.config.real_fraction)
        measured = [
            plan.fidelity(p) for p in plan.sources(dataset) if p["real_fraction"] == str(most)
        ]
        inputs: dict[str, File | list[File]] = {
            **{name: scores[name] for name in ("trials", "recalls", "fidelity")},
            **{name: tests[name] for name in ("tests", "nulls", "ranking")},
            **{name: [step[name] for step in measured] for name in ("shares", "projection")},
        }
        return Step(Panels(dataset, [s for s in plan.config.sources() if s[2] == most]), inputs)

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
            **{name: plan.adjust({})[name] for name in paths.REPORTED},
            "descriptions": plan.of_each_dataset(plan.load, "description"),
            "panels": [self.panels({"dataset": name})["panels"] for name in figures.drawn],
            "figures": [step["svg"] for step in drawn],
            "pdfs": [step["pdf"] for step in drawn],
        }
        task = Report(
            *(figures.drawn, list(figures.pages), figures.incomplete),
            most_lines=FIGURES["forest"].most,
            versions={name: version(name) for name in ("jinja2", "matplotlib", "snakemake")},
        )
        return Step(task, inputs, optional=_REUSE, announced=True)
