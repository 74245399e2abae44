"""The reuse experiment as steps."""

from synthtrial.workflow import paths
from synthtrial.workflow.hashes import digest
from synthtrial.workflow.plan import Plan
from synthtrial.workflow.steps import Step, stage
from synthtrial.workflow.table_tasks import ReuseTables
from synthtrial.workflow.trial_blocks import block_name, trial_blocks
from synthtrial.workflow.trial_tasks import ReuseRuns


class ReusePlan:
    def __init__(self, plan: Plan) -> None:
        self.steps, self._config = plan.steps, plan.config
        # With one number of `repeats`, so that asking for more keeps the finished blocks.
        self._sizes = plan.config.reuse.model_copy(update={"repeats": 1})
        self._layout = plan.layout.of_repeats(digest(vars(self._sizes), plan.config.seed)[:32])

    @stage(paths.REUSE_RUNS)
    def reuse_runs(self, block: str) -> Step:
        return Step(ReuseRuns(block, self._config.seed, self._sizes), layout=self._layout)

    @stage(paths.REUSE_TABLES)
    def reuse_tables(self) -> Step:
        config = self._config
        blocks = map(block_name, trial_blocks(config.reuse.repeats, self._layout[1]))
        runs = [self.reuse_runs({"block": block})["runs"] for block in blocks]
        task = ReuseTables(config.seed, config.alpha, config.reuse)
        return Step(task, {"blocks": runs}, announced=True)

    @stage(paths.REUSE_FIGURE)
    def reuse_figure(self) -> Step:
        return Step(None, {"rates": self.reuse_tables({})["rates"]})
