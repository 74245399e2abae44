"""What the correction did to a test's finding."""

from synthtrial.report.text.phrases import Row

TESTS = {"population": "on new data", "exact": "on these rows"}


def fate(row: Row, test: str, alpha: float) -> str:
    if row[f"q_{test}"] <= alpha:
        return "kept"
    return "removed" if row[f"p_{test}"] <= alpha else "never significant"
