"""A user's generator in Python: an object with `fit` and `sample`, or a sampler."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from synthtrial.base.errors import UserError
from synthtrial.generators.generated import GeneratedRows
from synthtrial.generators.request import Request
from synthtrial.generators.sampler import resample
from synthtrial.generators.whole_table import fit_and_draw, takes_whole_table
from synthtrial.plugins.building import build
from synthtrial.plugins.user_code import explained, globally_seeded, time_limit


@dataclass(frozen=True)
class OwnGenerator:
    source: Any  # a class, a function that makes the generator, or an instance to copy
    params: Mapping[str, Any]
    timeout: float | None
    takes_empty_cells: bool = False  # the generator can also say so, by an attribute of this name

    def answer(self, request: Request) -> tuple[GeneratedRows, list[str]]:
        """Make a new generator, fit it and sample it. Returns its checked rows, and any notes."""
        generator = build(self.source, self.params, request.seed)
        if self.takes_empty_cells or getattr(generator, "takes_empty_cells", False):
            request = replace(request, filled=False)
        with globally_seeded(request.seed), time_limit(self.timeout):
            if hasattr(generator, "fit") and hasattr(generator, "sample"):
                draw = fit_and_draw if takes_whole_table(generator) else _sample
                return draw(generator, request), []
            if hasattr(generator, "fit_resample"):
                return resample(generator, request)
        raise UserError(
            f"{type(generator).__name__} is not a generator: it needs fit(X, y) and "
            "sample(counts, rng), fit(table) and sample(n), or fit_resample(X, y)."
        )


def _sample(generator: Any, request: Request) -> GeneratedRows:
    name = type(generator).__name__
    with explained(f"{name}.fit"):
        generator.fit(request.features(), request.labels())
    with explained(f"{name}.sample"):
        # A stream other than the one that the generator can make from its `random_state`.
        rng = np.random.default_rng([request.seed, 1])
        output = generator.sample(request.counts_by_class(), rng)
    if not isinstance(output, tuple | list) or len(output) != 2:
        raise UserError(f"{name}.sample must return (rows, labels), not {type(output).__name__}.")
    with explained("reading its output"):
        return request.answered(*output)
