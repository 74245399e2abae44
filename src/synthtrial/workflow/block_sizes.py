"""How finely trials are cut into jobs. No result depends on it."""

import os
from collections.abc import Iterable
from pathlib import Path

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.config.design import StudyConfig
from synthtrial.workflow.store import Record
from synthtrial.workflow.trial_blocks import trial_blocks

_LARGE_FILE = 100_000  # bytes
_MOST = 8


def check_size(designs: Iterable[StudyConfig]) -> None:
    """Refuse a study that Snakemake would take hours just to plan."""
    blocks = sum(
        len(d.settings()) * len(trial_blocks(d.trial_count, 1, d.block_trials)) for d in designs
    )
    if blocks > limits.BLOCKS:
        raise UserError(
            f"the study has at least {blocks:,} blocks of trials over its datasets and settings, "
            f"and the limit is {limits.BLOCKS:,}. Shorten the sweep, or raise `block_trials`."
        )


class Layout:
    """A layout is a name for some splits, and the blocks for each stretch of their trials.

    Once a block of those splits is finished its layout stands, so that it stays of use.
    """

    def __init__(self, records: Iterable[Record], local: bool) -> None:
        self._used = dict(record.layout for record in records if record.layout)
        self._local = local

    def of_trials(self, splits: str, config: StudyConfig, dataset: str) -> tuple[str, int]:
        return splits, self._used.get(splits) or self._choose(config, dataset)

    def of_repeats(self, runs: str) -> tuple[str, int]:
        return runs, self._used.get(runs) or (4 if self._local else 1)

    def _choose(self, config: StudyConfig, dataset: str) -> int:
        source = Path(config.datasets[dataset].source)
        large = source.is_file() and source.stat().st_size >= _LARGE_FILE
        slow = large or not all(e.has("quick") for e in (*config.generators, *config.classifiers))
        if not self._local:  # a cluster job costs seconds to submit, and a local one milliseconds
            return 2 if slow else 1
        # Many datasets, or many settings, fill the cores by themselves.
        cpus, settings = os.cpu_count() or 1, len(config.sources())
        pieces = 2 * cpus if slow else min(cpus, 10 * cpus // len(config.datasets))
        return max(1, min(pieces // settings, _MOST))
