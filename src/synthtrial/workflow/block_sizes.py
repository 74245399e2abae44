"""How finely each dataset's trials are cut into jobs. No result depends on it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.base.files import write_text
from synthtrial.config.design import StudyConfig
from synthtrial.workflow.keys import digest
from synthtrial.workflow.locks import STATE
from synthtrial.workflow.trial_blocks import trial_blocks

_LARGE_FILE = 100_000  # bytes
_MOST = 8


def check_size(config: StudyConfig) -> None:
    """Refuse a study that Snakemake would take hours just to plan."""
    fewest = len(trial_blocks(config.trials, 1, config.block_trials))
    if (blocks := len(config.datasets) * len(config.settings()) * fewest) > limits.BLOCKS:
        raise UserError(
            f"the study has at least {blocks:,} blocks of trials over its datasets and settings, "
            f"and the limit is {limits.BLOCKS:,}. Shorten the sweep, or raise `block_trials`."
        )


class Layout:
    """Ask it only once the Snakefile has been read: until then the executor is not known."""

    def __init__(self, config: StudyConfig, workflow: Any) -> None:
        self._config, self._workflow = config, workflow

    @property
    def local(self) -> bool:
        return self._workflow.local_exec

    def pieces(self, dataset: str) -> int:
        """Blocks for each stretch of trials. The first choice stands, so that blocks stay valid."""
        source = Path(self._config.datasets[dataset].source)
        large = source.is_file() and source.stat().st_size >= _LARGE_FILE
        record = STATE / "pieces" / digest(dataset, large)
        with suppress(OSError, ValueError):
            return int(record.read_text())
        pieces = self._choose(large)
        if not self._workflow.dryrun:
            write_text(record, str(pieces))
        return pieces

    def _choose(self, large: bool) -> int:
        components = [*self._config.generators, *self._config.classifiers]
        slow = large or not all(entry.has("quick") for entry in components)
        if not self.local:  # a cluster job costs seconds to submit, and a local one milliseconds
            return 2 if slow else 1
        # Many quick datasets fill the cores by themselves.
        cpus = os.cpu_count() or 1
        pieces = 2 * cpus if slow else min(cpus, 10 * cpus // len(self._config.datasets))
        return max(1, min(pieces, _MOST))
