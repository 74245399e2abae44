"""Does synthetic data help, or replace, real training data, and is the difference real?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synthtrial.api.compare import compare
    from synthtrial.base.errors import UserError
    from synthtrial.classifiers.svm.estimator import OneVsOneSVM
    from synthtrial.generators.gaussian import GaussianGenerator
    from synthtrial.holdout.auditing import audit
    from synthtrial.inference.sign_flip import sign_flip_test

__version__ = "0.1.0"
__all__ = ["GaussianGenerator", "OneVsOneSVM", "UserError", "audit", "compare", "sign_flip_test"]

# Names load on first use: the command and the Snakefile import this package on every start.
_MODULES = {
    "GaussianGenerator": "generators.gaussian",
    "OneVsOneSVM": "classifiers.svm.estimator",
    "UserError": "base.errors",
    "audit": "holdout.auditing",
    "compare": "api.compare",
    "sign_flip_test": "inference.sign_flip",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'synthtrial' has no attribute {name!r}")
    return getattr(import_module(f"synthtrial.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
