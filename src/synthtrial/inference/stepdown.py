"""P-values adjusted over all attempts, so that alpha bounds the chance of any false alarm."""

from collections.abc import Iterable

import numpy as np

from synthtrial.base.arrays import Floats
from synthtrial.inference.multiplicity import never_falling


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
    return never_falling(as_extreme / resamples, weakest_first[::-1])
