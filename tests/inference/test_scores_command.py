import numpy as np
import pandas as pd
import pytest

from synthtrial.cli.main import main

# scikit-learn's example on the statistical comparison of models, as AUC x 25.
A = """23 18 19 23 25 25 25 25 24 25 24 25 25 23 21 23 25 25 20 25 20 23 22 23 25 25 22 23 25 25 20
24 21 25 25 25 25 24 23 25 25 23 25 23 25 19 25 25 25 25 25 21 25 25 25 18 23 25 25 25 23 23 25 25
20 22 25 23 24 25 24 23 21 23 25 25 25 22 23 23 25 23 24 25 18 25 25 25 25 19 24 22 25 18 23 25 24
25 25 21"""
B = """24 21 19 23 25 24 24 25 23 25 23 24 24 22 20 24 25 25 20 25 21 24 21 25 25 24 21 22 25 25 21
23 21 25 24 25 25 23 22 25 24 23 25 23 25 19 25 23 25 25 25 20 24 24 25 17 24 23 25 25 23 23 25 20
21 22 24 23 24 25 24 22 20 21 25 24 25 23 23 23 24 25 23 25 17 25 25 25 25 19 24 23 25 19 23 25 23
23 25 21"""


@pytest.fixture
def run(tmp_path):
    def command(columns, *flags):
        scores, output = tmp_path / "scores.csv", tmp_path / "tests.csv"
        pd.DataFrame(columns).to_csv(scores, index=False)
        status = main(["test", str(scores), "--output", str(output), *flags])
        return None if status else pd.read_csv(output)

    return command


@pytest.mark.parametrize(
    ("sizes", "flags"), [({}, ["--holdout", "0.1"]), ({"n_train": 90, "n_holdout": 10}, [])]
)
def test_reproduces_the_published_corrected_t(run, sizes, flags):
    a, b = (np.array(text.split(), dtype=float) / 25 for text in (A, B))
    row = run({"fold": range(100), "rbf": a, "linear": b, **sizes}, *flags).iloc[0]
    assert (row.a, row.b, row.exact, row.verdict) == ("rbf", "linear", True, "inconclusive")
    assert row.p_corrected_t == pytest.approx(0.4548459420267325, rel=1e-12)
    assert (row.ci_low, row.ci_high) == pytest.approx((-0.016445200296138624, 0.0364452002961386))


def test_every_dataset_and_model_counts_in_the_family(run):
    base = np.full(16, 0.5)
    gain = np.tile([0.1, 0.11], 8)
    columns = {"dataset": ["x"] * 8 + ["y"] * 8, "up": base + gain, "down": base - gain, "b": base}
    table = run(columns, "--b", "b", "--holdout", "0.2", "--correction", "bonferroni")
    assert table.verdict.tolist() == ["higher", "lower"] * 2
    assert table.q_exact.tolist() == [4 * 2 / 2**8] * 4


def test_the_exact_test_alone_gives_no_verdict(run, capsys):
    row = run({"a": np.arange(10) + 1.5, "b": np.ones(10)}).iloc[0]
    assert (row.p_exact, row.verdict) == (2 / 1024, "unknown")
    assert "--holdout" in capsys.readouterr().out


def test_a_constant_gap_is_not_infinitely_sure(run):
    scores = {"a": [0.9, 0.8, 0.7], "b": [0.89, 0.79, 0.69]}
    assert run(scores, "--holdout", "0.2").p_corrected_t[0] == 1
    row = run({**scores, "n_train": 400, "n_holdout": 100}).iloc[0]
    assert (row.ci_low, row.ci_high) == pytest.approx((-0.02, 0.04))


@pytest.mark.parametrize(
    ("columns", "flags", "message"),
    [
        ({"a": [1, None, 3], "b": [1, 2, 4]}, [], 'column "a" is empty or NaN in data row 2'),
        ({"a": [1, 2, "crashed"], "b": [1, 2, 4]}, [], '"crashed"'),
        ({"a": [1, 2], "b": [2, 4], "c": [0, 1]}, [], "--a and --b"),
        ({"mine": [1, 2], "b": [2, 4]}, ["--a", "Mine"], 'Did you mean "mine"'),
        ({"a": [1, 2], "b": [2, 4]}, ["--a", "a", "--b", "1"], "both sides"),
        ({"iteration": [5, 10, 15], "accuracy": [0.7, 0.8, 0.9]}, [], "--a and --b"),
        ({"k": [1, 2, 3, 4], "accuracy": [0.7, 0.8, 0.9, 0.8]}, [], "--a and --b"),
        ({"dataset_id": [7, 7, 9, 9], "a": [1, 3, 2, 5], "b": [2, 4, 3, 1]}, [], "Add it to --by"),
        ({"dataset_id": [7, 7, 9, 9], "a": [1, 3, 2, 5], "b": [2, 4, 3, 1]}, ["--b", "b"], "--by"),
        ({"a": [1], "b": [2]}, [], "two trials or more"),
        ({"site": list("xxyy"), "a": [1, 3, 2, 5], "b": [2, 4, 3, 1]}, [], "Add it to --by"),
        ({"a": [1, 2], "b": [2, 4]}, ["--holdout", "20"], "between 0 and 1"),
    ],
)
def test_bad_input_gets_one_message(run, capsys, columns, flags, message):
    assert run(columns, *flags) is None
    assert message in capsys.readouterr().err


def test_a_row_of_means_is_not_a_trial(run):
    assert run({"fold": [1, 2, "Mean"], "a": [1, 3, 2], "b": [2, 4, 3]}).trials[0] == 2


def test_the_scores_are_never_overwritten(run, tmp_path):
    assert run({"a": [1, 2], "b": [2, 4]}, "--output", str(tmp_path / "scores.csv")) is None
    assert pd.read_csv(tmp_path / "scores.csv").shape == (2, 2)
