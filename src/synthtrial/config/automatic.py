"""What the value `auto` stands for. It depends on the config and the class sizes alone."""

from collections.abc import Sequence

AUTO_PER_CLASS = 1000  # generated rows for each class, on average and at the least
FEWEST_TRIALS = 15
# The most rows for which built-in generators get so many trials.
TRIALS_BY_ROWS = {5_000: 100, 20_000: 30}


def is_uneven(class_sizes: Sequence[int]) -> bool:
    """Whether one class holds over two thirds of the rows."""
    return 3 * max(class_sizes) > 2 * sum(class_sizes)


def auto_trials(rows: int, built_in: bool) -> int:
    fitting = (trials for most, trials in TRIALS_BY_ROWS.items() if built_in and rows <= most)
    return next(fitting, FEWEST_TRIALS)
