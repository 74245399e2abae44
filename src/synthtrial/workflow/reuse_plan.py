"""The reuse experiment as jobs: where its files lie, and each job's own part of the config."""

from synthtrial.workflow.paths import RESULTS
from synthtrial.workflow.plan import Plan, of_wildcards
from synthtrial.workflow.trial_blocks import block_name, trial_blocks

FOLDER = f"{RESULTS}/reuse"
BLOCK = f"{FOLDER}/blocks/{{block}}.parquet"
TABLES = {name: f"{FOLDER}/{name}.parquet" for name in ("attempts", "runs", "rates")}
FIGURES = {kind: f"{FOLDER}/rates.{kind}" for kind in ("pdf", "svg")}
SUMMARY = f"{FOLDER}/summary.txt"


class ReusePlan:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @of_wildcards
    def block_files(self) -> list[str]:
        return [BLOCK.format(block=block) for block in self._blocks()]

    @of_wildcards
    def runs(self, block: str) -> str:
        # Without `repeats`, so that asking for more keeps the finished blocks.
        sizes = self._plan.config.reuse.model_dump(mode="json", exclude={"repeats"})
        config = {"block": block, "reuse": sizes, **self._plan.keys("seed")}
        return self._plan.task("reuse_runs", config)

    @of_wildcards
    def tables(self) -> str:
        config = self._plan.config.model_dump(mode="json", include={"reuse", "seed", "alpha"})
        upstream = [self.runs({"block": block}) for block in self._blocks()]
        return self._plan.task("reuse_tables", config, upstream)

    @of_wildcards
    def figure(self) -> str:
        return self._plan.task("reuse_figure", {}, [self.tables({})])

    def _blocks(self) -> list[str]:
        pieces = 4 if self._plan.layout.local else 1
        return list(map(block_name, trial_blocks(self._plan.config.reuse.repeats, pieces)))
