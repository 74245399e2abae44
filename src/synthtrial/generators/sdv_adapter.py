"""One of SDV's single-table synthesizers, with its metadata and its seeds set from the trial."""

import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import pandas as pd

from synthtrial.plugins.building import call

_TABLE = "table"


class SdvGenerator:
    def __init__(self, source: type, params: Mapping[str, Any], random_state: int) -> None:
        self.source, self.params, self.random_state = source, params, random_state
        self._by_name = int(version("sdv").partition(".")[0]) >= 2  # tables come and go in dicts

    def fit(self, table: pd.DataFrame) -> None:
        from sdv.metadata import Metadata

        # SDV's own detection goes by names too, and would make up cells for a "city" or an "id".
        text = list(table.select_dtypes("category"))
        columns = {
            name: {"sdtype": "categorical" if name in text or _is_flag(cells) else "numerical"}
            for name, cells in table.items()
        }
        table = table.astype(dict.fromkeys(text, object))  # its networks refuse `category`
        with self._repeatable():
            metadata = Metadata.load_from_dict({"tables": {_TABLE: {"columns": columns}}})
            self._model = call(self.source, {"metadata": metadata, **self.params})
            self._model.fit({_TABLE: table} if self._by_name else table)
        # Otherwise every fit samples from one fixed seed. SDV has no public way to set it.
        self._model._set_random_state(self.random_state)

    def sample(self, n: int) -> pd.DataFrame:
        with self._repeatable():
            made = self._model.sample(n)
        return made[_TABLE] if self._by_name else made

    @contextmanager
    def _repeatable(self) -> Iterator[None]:
        """Its networks train on PyTorch's global seed, and their sums depend on the threads."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "We strongly recommend saving the metadata")
            if (torch := sys.modules.get("torch")) is None:
                yield
                return
            threads = torch.get_num_threads()
            with torch.random.fork_rng():
                torch.manual_seed(self.random_state)
                torch.set_num_threads(1)
                try:
                    yield
                finally:
                    torch.set_num_threads(threads)


def _is_flag(cells: pd.Series) -> bool:
    return bool(cells.isin([0, 1]).all())
