"""The memory and time that a cluster job asks for, from its dataset's size. Retries get more."""

import json
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from synthtrial.config.automatic import AUTO_PER_CLASS
from synthtrial.workflow import paths
from synthtrial.workflow.trial_blocks import block_trials

_LIBRARIES_MB = 1000


@cache
def _description(path: Path, written: int) -> dict[str, Any]:
    return json.loads(path.read_bytes())


class Resources:
    def __init__(self, locate: Callable[[str], Path]) -> None:
        self._locate = locate

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        """Room for the libraries, and four float64 copies of the real and the generated rows."""
        return (_LIBRARIES_MB + math.ceil(32 * self._cells(wildcards) / 1e6)) * 2 ** (attempt - 1)

    def runtime(self, wildcards: Any, attempt: int) -> int:
        """Minutes: ten, and a second for each 100,000 cells in each trial."""
        trials = len(block_trials(wildcards.block)) if "block" in wildcards.keys() else 1  # noqa: SIM118
        return math.ceil(10 + trials * self._cells(wildcards) / 6e6) * 3 ** (attempt - 1)

    def _cells(self, wildcards: Any) -> float:
        if wildcards.get("dataset") is None:
            return 0
        try:
            path = self._locate(paths.LOAD["description"].format(**wildcards))
            shape = _description(path, path.stat().st_mtime_ns)
        except (OSError, ValueError):  # not loaded yet, as in a dry run
            return 0
        amount, sizes = wildcards.get("per_class", "0"), shape["classes"].values()
        most = int(amount) if amount.isdecimal() else max(*sizes, AUTO_PER_CLASS)
        generated = len(sizes) * most
        return (shape["rows"] + generated) * shape["encoded_features"]
