"""The report as jobs: its files, its figures, and each job's own part of the config."""

import math
from collections.abc import Iterator
from importlib.metadata import version
from itertools import pairwise
from typing import Any

from synthtrial.config.arms import Setting
from synthtrial.workflow import paths, reuse_plan
from synthtrial.workflow.keys import file_hash
from synthtrial.workflow.plan import Plan, of_wildcards, refuse_target

PROJECTION = f"{paths.FOLDER}/projections/{{generator}}/{{per_class}}/{{real_fraction}}.parquet"
PANELS = f"{paths.FOLDER}/figures.html"
PAGE = f"{paths.RESULTS}/report.html"
PAPER = f"{paths.RESULTS}/paper"
FIGURE_PATTERN = r"[a-z_]+(?:-\d+)?"
FIGURE = {kind: f"{PAPER}/{{figure}}.{kind}" for kind in ("pdf", "svg")}
REUSE = {name: reuse_plan.TABLES[name] for name in ("attempts", "rates")}
REUSE["figure"] = reuse_plan.FIGURES["svg"]

MOST_LINES = 1_000  # datasets times settings, in the forest plot and the page's tables
_LINES_A_PAGE = 50
_MOST_CURVES = 48
_CURVES_A_PAGE = 12
_MOST_GENERATORS = 7  # whose rows are shown beside the real ones


class ReportPlan:
    def __init__(self, plan: Plan) -> None:
        self._plan, config = plan, plan.config
        self._drawn = list(config.datasets)[: config.report.max_datasets]
        self._setting = max(config.settings(), key=_amounts)._asdict()
        self._generators = [entry.name for entry in config.generators[:_MOST_GENERATORS]]
        self._versions = {name: version(name) for name in ("jinja2", "matplotlib", "snakemake")}
        self._incomplete: list[str] = []
        self.figures = dict(self._all_figures())
        self.panel_files = [PANELS.format(dataset=name) for name in self._drawn]

    def figure_files(self, kind: str) -> list[str]:
        return [FIGURE[kind].format(figure=name) for name in self.figures]

    @of_wildcards
    def first_trial(
        self, dataset: str, generator: str, per_class: str, real_fraction: str
    ) -> dict[str, str]:
        place = self._place(dataset, generator, per_class, real_fraction)
        return {
            "splits": paths.SPLITS.format(**place),
            "generated": paths.GENERATED.format(**place),
        }

    @of_wildcards
    def project(self, dataset: str, generator: str, per_class: str, real_fraction: str) -> str:
        place = self._place(dataset, generator, per_class, real_fraction)
        config = place | self._plan.keys("seed")
        return self._plan.task("project", config, [self._plan.generate(place)])

    @of_wildcards
    def projections(self, dataset: str) -> list[str]:
        return [PROJECTION.format(**view) for view in self._views(dataset)]

    @of_wildcards
    def panels(self, dataset: str) -> str:
        config = {"dataset": dataset, "setting": self._setting, "generators": self._generators}
        upstream = [self._plan.test(config), *map(self.project, self._views(dataset))]
        return self._plan.task("panels", config, upstream)

    @of_wildcards
    def figure(self, figure: str) -> str:
        if figure not in self.figures:
            refuse_target(f'no figure "{figure}". This study has {", ".join(self.figures)}.')
        config = self.figures[figure] | self._plan.keys("alpha", "margin", "correction")
        return self._plan.task(
            "figure", config, [self._plan.adjust({}), self._versions["matplotlib"]]
        )

    @of_wildcards
    def report(self) -> str:
        # The reuse experiment is known by its hashes. As an input, it would be run when outdated.
        hashes = list(map(file_hash, REUSE.values()))
        config = {
            "drawn": self._drawn,
            "figures": list(self.figures),
            "incomplete": self._incomplete,
            "setting": self._setting,
            "most_lines": MOST_LINES,
            "reuse": REUSE if all(hashes) else None,
            "versions": self._versions,
        }
        upstream = [self.panels({"dataset": name}) for name in self._drawn]
        upstream += [self.figure({"figure": name}) for name in self.figures]
        return self._plan.task("report", config, [*upstream, *map(str, hashes)])

    def _place(self, dataset: str, generator: str, amount: str, share: str) -> dict[str, str]:
        place = {"dataset": dataset, "generator": generator, "per_class": amount}
        return place | {"real_fraction": share, "block": self._plan.block_of(dataset, 0)}

    def _views(self, dataset: str) -> list[dict[str, str]]:
        place = {"dataset": dataset} | {key: str(value) for key, value in self._setting.items()}
        return [place | {"generator": name} for name in self._generators]

    def _all_figures(self) -> Iterator[tuple[str, dict[str, Any]]]:
        config, settings = self._plan.config, len(self._plan.config.settings())
        lines = min(len(config.datasets) * settings, MOST_LINES)
        # A page holds whole datasets if it can. In a sweep, each one's name takes a line too.
        whole = _LINES_A_PAGE // (settings + (settings > 1))
        pages = math.ceil(lines / (whole * settings or _LINES_A_PAGE))
        unit = settings if whole else 1
        yield from _pages(
            "forest", lines, unit * math.ceil(lines / unit / pages), {"kind": "forest"}
        )
        yield "correction", {"kind": "correction"}
        for amount in ("per_class", "real_fraction"):
            if (steps := len(getattr(config, amount))) > 1:
                panels = min(len(self._drawn) * settings // steps, _MOST_CURVES)
                if panels < len(config.datasets) * settings // steps:
                    self._incomplete.append(f"curves_{amount}")
                keys = {"kind": "curves", "amount": amount, "datasets": self._drawn}
                yield from _pages(f"curves_{amount}", panels, _CURVES_A_PAGE, keys)


def _amounts(setting: Setting) -> tuple[float, int]:
    """A dataset's own figures show the first setting that has the most rows."""
    named = {"balance": -1, "real": 0}
    amount = setting.per_class
    return setting.real_fraction, named[amount] if amount in named else int(amount)


def _pages(
    name: str, count: int, most: int, keys: dict[str, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    starts = [*range(0, count, most), count]
    for number, page in enumerate(pairwise(starts), 1):
        yield name if number == 1 else f"{name}-{number}", keys | {"page": page}
