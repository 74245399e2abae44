"""The plotting area of a small figure whose SVG a template writes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtrial.report.figures.scales import Scale


@dataclass(frozen=True)
class Frame:
    """In a panel 240 units wide."""

    horizontal: Scale
    vertical: Scale
    left: float = 8
    right: float = 232
    top: float = 6
    bottom: float = 130

    def x(self, value: Any) -> Any:
        return np.round(self.horizontal.place(value, self.left, self.right), 1)

    def y(self, value: Any) -> Any:
        return np.round(self.vertical.place(value, self.bottom, self.top), 1)
