"""Names of the corrections, the arms, their comparisons, and the columns of a setting."""

from typing import Literal, NamedTuple

Correction = Literal["fdr_bh", "fdr_by", "holm", "bonferroni"]
ARMS = ("mixed", "generated", "real")
COMPARISONS = {
    "mixed-generated": ("mixed", "generated"),
    "mixed-real": ("mixed", "real"),
    "generated-real": ("generated", "real"),
}


class Setting(NamedTuple):
    """One point of a sweep, as the tables' four columns hold it."""

    generator: str
    per_class: str
    real_fraction: float
    classifier: str


SETTING = Setting._fields
