"""The keys under `reuse`."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from synthtrial.config.section import Section


class ReuseConfig(Section):
    training_rows: int = Field(500, ge=2, le=10_000)
    """Rows of pure noise that the attempts train on."""
    holdout_rows: int = Field(50, ge=2, le=5_000)
    """Rows of the one holdout that every attempt is scored on."""
    fresh_rows: int = Field(10_000, ge=1, le=1_000_000)
    """Rows of the fresh holdout, which only the winners are scored on."""
    features: int = Field(20, ge=1, le=1_000)
    """Standard normal columns. The RBF kernel's gamma is 1 / features."""
    keep: float = Field(0.2, gt=0, le=1)
    """The chance that an attempt keeps each training row."""
    cost: float = Field(1.0, gt=0, le=1_000)
    """The SVM's C."""
    pool: int = Field(1_000, ge=1, le=10_000)
    """Attempts fitted in one run."""
    attempts: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        (5, 10, 20, 50, 100, 200, 500, 1_000), min_length=1, max_length=100
    )
    """For each row of the table, how many attempts are drawn from the pool."""
    resamples: int = Field(999, ge=99, le=1_000_000)
    """Label permutations for each row of the table, and resamples of its rows up to 2,000."""
    repeats: int = Field(200, ge=1, le=100_000)
    """Runs behind the false-alarm rates. The first of them is the table."""

    @model_validator(mode="after")
    def _attempts_fit_the_pool(self) -> Self:
        if max(self.attempts) > self.pool:
            raise ValueError(
                f"`attempts` goes up to {max(self.attempts)}, but `pool` is {self.pool}. "
                "Raise `pool`, or list fewer attempts."
            )
        if len(set(self.attempts)) < len(self.attempts):
            raise ValueError("`attempts` lists a number twice. Remove one.")
        return self
