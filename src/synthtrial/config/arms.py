"""Names of the corrections, the arms, their comparisons, and the columns of a setting."""

from typing import Literal, NamedTuple

Correction = Literal["fdr_bh", "fdr_by", "holm", "bonferroni"]
ARMS = ("mixed", "generated", "real", "control")
# The real arm's learning curve: the share of its training rows that each further fit gets.
CURVE = {"eighth": 0.125, "quarter": 0.25, "half": 0.5}
# Each question, and the arm whose settings are set against the real arm to answer it.
QUESTIONS = {"add": "mixed", "replace": "generated"}
# The words that `per_class` takes in place of a number.
AMOUNTS = {"auto": "class mix kept", "real": "as many as real", "balance": "to balance"}
COMPARISONS = {
    "mixed-generated": ("mixed", "generated"),
    "mixed-real": ("mixed", "real"),
    "generated-real": ("generated", "real"),
    "mixed-control": ("mixed", "control"),
}

Scope = tuple[str, float]  # a classifier and a real_fraction, within which fits are compared
Source = tuple[str, str, float]  # a generator, a per_class and a real_fraction


class Setting(NamedTuple):
    """One point of a sweep, as the tables' four columns hold it."""

    generator: str
    per_class: str
    real_fraction: float
    classifier: str

    @property
    def source(self) -> Source:
        return self.generator, self.per_class, self.real_fraction

    @property
    def scope(self) -> Scope:
        return self.classifier, self.real_fraction


class Fit(NamedTuple):
    """One arm of one setting, for a given classifier and share of the real rows.

    Settings share the arms that use no generator, whose further fields are then empty.
    """

    arm: str
    generator: str = ""
    per_class: str = ""

    @classmethod
    def of(cls, arm: str, generator: str, per_class: str) -> "Fit":
        if arm in QUESTIONS.values():
            return cls(arm, generator, per_class)
        return cls(arm, "", per_class if arm == "control" else "")


# Constant predictions, of the largest class and of the positive one. Any arm must beat both.
GUESSES = (Fit("largest"), Fit("positive"))
SETTING = Setting._fields
