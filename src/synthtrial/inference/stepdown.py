"""P-values adjusted over all attempts, so that alpha bounds the chance of any false alarm."""

from collections.abc import Iterable

import numpy as np

from synthtrial.base.arrays import Floats, Ints


def westfall_young(observed: Floats, null: Iterable[Floats]) -> Floats:
    """The step-down adjustment by resampling, for statistics where larger is more extreme.

    `null` yields batches of attempts x resamples. Each attempt is set against the maximum over
    itself and all weaker attempts. Ties count, and so does the observed sample, so no p is 0.
    """
    weakest_first = np.argsort(observed, kind="stable")
    as_extreme = np.ones(len(observed))
    resamples = 1
    for batch in null:
        resamples += batch.shape[1]
        maximum = np.full(batch.shape[1], -np.inf, dtype=batch.dtype)
        for attempt in weakest_first:
            np.maximum(maximum, batch[attempt], out=maximum)
            as_extreme[attempt] += np.count_nonzero(maximum >= observed[attempt])
    return _never_falling(as_extreme / resamples, weakest_first[::-1])


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment. Importing statsmodels' would take longer than a small audit."""
    strongest_first = np.argsort(p_values, kind="stable")
    remaining = len(p_values) - np.argsort(strongest_first)
    return _never_falling(np.minimum(remaining * p_values, 1), strongest_first)


def _never_falling(p_values: Floats, order: Ints) -> Floats:
    raised = np.empty_like(p_values)
    raised[order] = np.maximum.accumulate(p_values[order])
    return raised
