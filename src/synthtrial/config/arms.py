"""Names of the corrections, the arms, their comparisons, and the columns of a setting."""

from typing import Literal

Correction = Literal["fdr_bh", "fdr_by", "holm", "bonferroni"]
ARMS = ("mixed", "generated", "real")
COMPARISONS = {
    "mixed-generated": ("mixed", "generated"),
    "mixed-real": ("mixed", "real"),
    "generated-real": ("generated", "real"),
}
SETTING = ("generator", "per_class", "real_fraction", "classifier")
