"""Plan a study without Snakemake, and without reading its datasets."""

from types import SimpleNamespace

from projects import ROOT

from synthtrial.workflow.schedule import Schedule
from synthtrial.workflow.steps import Steps
from synthtrial.workflow.store import Store

SCRIPTS = {path.stem: str(path) for path in ROOT.glob("scripts/*.py")}
SCRIPTS["train_real"] = SCRIPTS["train_control"] = SCRIPTS["train"]


def schedule_of(config, folder, class_sizes=lambda dataset: [50, 50], local=True):
    def description(step):
        sizes = class_sizes(step.task.dataset)
        return {"classes": dict(enumerate(sizes)), "trial_hash": step.key}

    loads = SimpleNamespace(finish=lambda steps: None, description=description)
    return Schedule(config, Steps(SCRIPTS), Store(folder / "results"), loads, local)
