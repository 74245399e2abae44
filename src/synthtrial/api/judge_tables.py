"""`judge`: finished synthetic tables, from Python."""

from collections.abc import Mapping
from typing import Any

from synthtrial.api.compare import set_objects_aside
from synthtrial.api.study_object import Study
from synthtrial.base.errors import UserError
from synthtrial.config.design import JUDGE_KEYS, Design
from synthtrial.config.loading import validate
from synthtrial.config.naming import distinct_names
from synthtrial.datasets.load import checked_config
from synthtrial.holdout import judging
from synthtrial.holdout.given_tables import load_given


def judge(
    train: Any, synthetic: Any, holdout: Any, *, classifier: Any = None, **keys: Any
) -> Study:
    """Train each arm once on these DataFrames, and compare the arms on the holdout.

    `synthetic` is one table, or a dict of them by name. `keys` are a dataset's, such as `label` and
    `drop`, and `metric`, `class_weight`, `control`, `curve`, `alpha`, `margin` and `seed`. A table
    that has seen the holdout gets the verdict "failed", and if all have, that is an error.
    """
    of_study = {key: keys.pop(key) for key in JUDGE_KEYS if key in keys}
    of_study |= {} if classifier is None else {"classifiers": [classifier]}
    objects = set_objects_aside(of_study, "classifiers")
    design = validate(Design, of_study, "judge")
    tables = synthetic if isinstance(synthetic, Mapping) else {"synthetic": synthetic}
    if holdout is None or not tables:
        raise UserError(f"judge: {judging.NO_HOLDOUT if tables else '`synthetic` has no table.'}")
    names = distinct_names(map(str, tables))
    configs = [checked_config(source=name, **keys) for name in ("train", *names, "holdout")]
    given = load_given(configs, names, [train, *tables.values(), holdout])
    classifiers = {entry.name: entry for entry in design.classifiers} | objects
    found = judging.judge(given, design, classifiers, configs[0].positive)
    return Study.of(found.design, found.tables)
