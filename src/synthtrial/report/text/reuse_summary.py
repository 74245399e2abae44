"""The reuse experiment's table for the terminal."""

from pandas import DataFrame

from synthtrial.base.wording import aligned, p_text

_HEADINGS = {
    "attempts": "attempts",
    "accuracy": "best",
    "z": "z",
    "p_value": "p",
    "q_value": "BH p",
    "p_binomial": "binomial p",
    "p_permutation": "permutation p",
    "corrected_accuracy": "corrected",
    "fresh_accuracy": "fresh",
}
METHODS = {
    "z": "z among attempts",
    "binomial": "binomial",
    "z_bh": "z, then BH",
    "permutation": "permutation (audit)",
}


def reuse_summary(attempts: DataFrame, rates: DataFrame) -> str:
    """The first run's table, and the false-alarm rates over all runs."""
    table = [
        [_cell(column, value) for column, value in line.items()]
        for line in attempts[list(_HEADINGS)].to_dict("records")
    ]
    by_method = rates.pivot(index="attempts", columns="method", values="rate")[list(METHODS)]
    alarms = [
        [str(count), *(f"{rate:.1%}" for rate in line)] for count, line in by_method.iterrows()
    ]
    return "\n".join(
        [
            "The best of many attempts on one holdout of pure noise (true accuracy 0.5)",
            aligned([list(_HEADINGS.values()), *table]),
            "",
            f"False alarms at alpha = {rates['alpha'].iloc[0]:g}, "
            f"over {rates['repeats'].iloc[0]:,} runs",
            aligned([["attempts", *METHODS.values()], *alarms]),
        ]
    )


def _cell(column: str, value: float) -> str:
    if column == "attempts":
        return str(value)
    return p_text(value) if column.startswith(("p_", "q_")) else f"{value:.3f}"
