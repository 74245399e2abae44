"""`judge`: a finished synthetic table, from Python."""

from typing import Any

from synthtrial.config.design import Design
from synthtrial.config.loading import validate
from synthtrial.datasets.load import checked_config, load_together
from synthtrial.holdout import judging

_LEVELS = {"seed", "alpha", "margin"}


def judge(
    train: Any, synthetic: Any, holdout: Any, *, classifier: Any = None, **keys: Any
) -> judging.Judgement:
    """Train each arm once on these DataFrames, and compare the arms on the holdout.

    `keys` are `alpha`, `margin` and `seed`, and a dataset's keys such as `label` and `drop`.
    """
    levels = {key: keys.pop(key) for key in _LEVELS if key in keys}
    named = {"classifiers": classifier} if isinstance(classifier, str | dict) else {}
    design = validate(Design, levels | named, "judge")
    frames = dict(zip(judging.TABLES, (train, synthetic, holdout), strict=True))
    dataset, tables = load_together(
        {name: checked_config(source=name, **keys) for name in frames}, frames
    )
    chosen = design.classifiers[0] if named or classifier is None else classifier
    return judging.judge(dataset, tables, chosen, **design.model_dump(include=_LEVELS))
