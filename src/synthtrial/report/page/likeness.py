"""The columns and pairs that differ most, laid out with real and generated shares side by side."""

from typing import Any

import pandas as pd

from synthtrial.report.text import phrases

_PAIRS = 2


def side_by_side(shares: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """For each kind, worst first: the names, the cells of each bin, and the largest share."""
    kinds = phrases.grouped(shares.to_dict("records"), "kind")
    drawn = {
        kind: [
            {
                "names": (cells[0]["column"], cells[0]["other_column"]),
                "lines": list(phrases.grouped(cells, "bin").values()),
                "most": max(max(cell["real"], cell["generated"]) for cell in cells),
            }
            for cells in phrases.grouped(kinds.get(kind, []), "rank").values()
        ]
        for kind in ("column", "pair")
    }
    return drawn | {"pair": drawn["pair"][:_PAIRS]}
