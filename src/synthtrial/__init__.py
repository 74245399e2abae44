"""Does synthetic data help, or replace, real training data, and is the difference real?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synthtrial.config.catalog.generators import GENERATORS

if TYPE_CHECKING:
    from synthtrial.api.compare import compare as compare
    from synthtrial.api.generate_table import generate as generate
    from synthtrial.api.judge_tables import judge as judge
    from synthtrial.api.study_object import Study as Study
    from synthtrial.base.errors import UserError as UserError
    from synthtrial.classifiers.svm.estimator import OneVsOneSVM as OneVsOneSVM
    from synthtrial.holdout.auditing import audit as audit
    from synthtrial.inference.sign_flip import sign_flip_test as sign_flip_test

__version__ = "0.1.0"

# Names load on first use: the command and the Snakefile import this package on every start.
_MODULES = {
    "OneVsOneSVM": "classifiers.svm.estimator",
    "Study": "api.study_object",
    "UserError": "base.errors",
    "audit": "holdout.auditing",
    "compare": "api.compare",
    "generate": "api.generate_table",
    "judge": "api.judge_tables",
    "sign_flip_test": "inference.sign_flip",
    **{
        kind.class_name: f"generators.{kind.code.partition(':')[0]}" for kind in GENERATORS.values()
    },
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'synthtrial' has no attribute {name!r}")
    return getattr(import_module(f"synthtrial.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
