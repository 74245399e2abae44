"""A new, seeded generator or classifier from a class, a function that makes one, or an instance."""

import copy
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from synthtrial.base.errors import UserError, suggest
from synthtrial.plugins.user_code import explained, globally_seeded


def build(source: Any, params: Mapping[str, Any], seed: int) -> Any:
    """Nothing is shared with `source`, and each `random_state` left as None comes from `seed`."""
    params = copy.deepcopy(dict(params))
    with globally_seeded(seed), explained(f"making {_name(source)}"):
        if inspect.isclass(source) or (callable(source) and not hasattr(source, "fit")):
            seeded = _parameters(source).get("random_state")
            unset = seeded is not None and seeded.default in (None, seeded.empty)
            if unset and params.get("random_state") is None:
                params["random_state"] = seed
            made = call(source, params)
            if not inspect.isclass(source) and hasattr(made, "get_params"):
                made = _copied(made, {})  # the function may hand out one object every time
        else:
            made = _copied(source, params)
        _seed(made, seed)
    return made


def call(factory: Callable[..., Any], params: Mapping[str, Any]) -> Any:
    """Call with `params`, and name a keyword that `factory` does not take."""
    known = _parameters(factory)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values()):
        for key in params:
            if key not in known:
                hint = suggest(key, known) or f" It takes {', '.join(known) or 'none'}."
                raise UserError(f'`params`: {_name(factory)} has no parameter "{key}".{hint}')
    return factory(**params)


def _parameters(factory: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(factory).parameters


def _copied(instance: Any, params: Mapping[str, Any]) -> Any:
    if hasattr(instance, "get_params"):
        from sklearn.base import clone

        fresh = clone(instance)  # drops an earlier fit, which may have seen holdout rows
        if params:
            fresh.set_params(**params)
        return fresh
    if params:
        raise UserError(
            f"`params` cannot be given to a finished {_name(instance)}. Name its class."
        )
    return copy.deepcopy(instance)


def _seed(made: Any, seed: int) -> None:
    if hasattr(made, "get_params"):
        unset = [
            name
            for name, value in sorted(made.get_params().items())
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        # Two members of an ensemble that shared a seed would be the same model.
        if unset:
            made.set_params(**{name: (seed + at) % 2**31 for at, name in enumerate(unset)})
    elif getattr(made, "random_state", 0) is None:
        made.random_state = seed


def _name(source: Any) -> str:
    return getattr(source, "__name__", type(source).__name__)
