import json

import numpy as np
import pandas as pd
import pytest
from projects import blobs
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import synthtrial
from synthtrial.cli.main import main
from synthtrial.config.arms import COMPARISONS
from synthtrial.holdout.judging import compare_arms
from synthtrial.holdout.leak_check import find_copies

ROWS = blobs(rows=500, classes=3)
TRAIN, SYNTHETIC, HOLDOUT = ROWS[:60], ROWS[60:200], ROWS[200:]


@pytest.fixture
def judge(tmp_path, capsys):
    def run(train=TRAIN, synthetic=SYNTHETIC, holdout=HOLDOUT, flags=("--json",), ok=True):
        paths = [tmp_path / f"{name}.csv" for name in ("train", "synthetic", "holdout")]
        for table, path in zip((train, synthetic, holdout), paths, strict=True):
            table.to_csv(path, index=False)
        status = main(["judge", *map(str, paths), *flags])
        printed = capsys.readouterr()
        assert status == (not ok), printed.err
        return json.loads(printed.out) if ok and "--json" in flags else printed.out + printed.err

    return run


def test_the_numbers_are_scikit_learns_and_statsmodels(judge):
    synthetic = SYNTHETIC.assign(x0=SYNTHETIC["x0"] + 2)
    found = judge(synthetic=synthetic, flags=["--json", "--classifier", "logistic"])
    right = {}
    for arm, rows in {
        "mixed": pd.concat([TRAIN, synthetic]),
        "generated": synthetic,
        "real": TRAIN,
    }.items():
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit(rows.drop(columns="label"), rows["label"])
        right[arm] = HOLDOUT["label"] == model.predict(HOLDOUT.drop(columns="label"))
        assert found["accuracy"][arm] == right[arm].mean()
    p = [mcnemar(pd.crosstab(right[a], right[b])).pvalue for a, b in COMPARISONS.values()]
    for name, adjusted in zip(COMPARISONS, multipletests(p, method="holm")[1], strict=True):
        own = found["comparisons"][name]
        assert own["p_adjusted"] == pytest.approx(adjusted)
        assert own["ci_low"] < own["difference"] < own["ci_high"]


def test_a_useless_table_is_called_worse_in_words(judge):
    turned = SYNTHETIC["label"].map({f"class {k}": f"class {(k + 1) % 3}" for k in range(3)})
    text = judge(synthetic=SYNTHETIC.assign(label=turned), flags=[])
    assert "replace the real ones? (generated-real, accuracy)\n  worse: -0." in text


@pytest.mark.parametrize(("rows", "verdict"), [(50, "inconclusive"), (5000, "equivalent")])
def test_arms_that_agree_are_equivalent_only_on_enough_rows(rows, verdict):
    right = dict.fromkeys(("mixed", "generated", "real"), np.arange(rows) % 5 > 0)
    for found in compare_arms(right, 0.05, 0.01).values():
        assert (found.verdict, found.p_adjusted) == (verdict, 1)
        assert found.ci_low < 0 < found.ci_high


@pytest.mark.full
@pytest.mark.parametrize(("gap", "wrong"), [(0, {"better", "worse"}), (0.05, {"equivalent"})])
def test_false_verdicts_stay_below_alpha_over_all_three_comparisons(gap, wrong):
    rng, errors = np.random.default_rng(0), 0
    for _ in range(1000):
        chances = {"mixed": 0.95, "generated": 0.95 - gap, "real": 0.95 - 2 * gap}
        right = {arm: rng.random(600) < chance for arm, chance in chances.items()}
        errors += any(c.verdict in wrong for c in compare_arms(right, 0.05, 0.05).values())
    assert errors / 1000 <= 0.05


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("shared", [0, 5])
@pytest.mark.parametrize("base", [SYNTHETIC, TRAIN], ids=["new rows", "repeated rows"])
def test_copies_of_holdout_rows_are_refused_with_their_count(judge, base, shared, count):
    train = pd.concat([TRAIN, HOLDOUT[:shared]])
    copied = HOLDOUT[: shared + count].astype({"x0": "float32"}).astype({"x0": float})
    synthetic = pd.concat([base, copied.assign(label="class 0")])
    message = judge(train, synthetic, ok=False)
    assert f"{count} of the {len(synthetic)} synthetic rows copy a holdout row" in message


def test_rows_that_the_training_table_shares_may_be_copied(judge):
    found = judge(pd.concat([TRAIN, HOLDOUT[:5]]), pd.concat([SYNTHETIC, HOLDOUT[:5]]))
    assert "5 of 145 synthetic rows copy a training row." in found["notes"]
    assert "5 of 300 holdout rows duplicate a training row's features." in found["notes"]


@pytest.mark.parametrize("columns", [5, 10, 12])
def test_coarse_rows_may_coincide_by_chance_but_not_wholesale(columns):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(50):
        shares = rng.uniform(0.2, 0.8, columns)
        train, made, held = (1.0 * (rng.random((n, columns)) < shares) for n in (300, 1000, 100))
        refused += find_copies(train, made, held).leaked
        if columns > 5:
            assert find_copies(train, np.vstack([made, held]), held).leaked
    assert refused <= 2


def test_filling_and_encoding_come_from_the_training_table_alone(judge):
    def gaps(table, fill, kind):
        kinds = np.where(table.index % 2, kind, "p")
        return table.assign(x0=table["x0"].mask(table.index % 3 == 0, fill), kind=kinds)

    train = TRAIN.assign(kind=["p", "q"] * 30)
    far = SYNTHETIC.assign(x0=SYNTHETIC["x0"] + 50)
    empty, filled = (
        judge(train, gaps(far, fill, "odd"), gaps(HOLDOUT, fill, kind))
        for fill, kind in [(np.nan, "new"), (TRAIN["x0"].median(), "odd")]
    )
    assert empty["comparisons"] == filled["comparisons"]
    assert any('empty cells (47, in column "x0")' in note for note in empty["notes"])
    assert any('has "odd", which no training row has' in note for note in empty["notes"])


def test_columns_are_matched_by_name(judge):
    assert judge(synthetic=SYNTHETIC.iloc[:, ::-1]) == judge()


@pytest.mark.parametrize("classifier", ["svm", "knn"])
def test_a_class_may_be_missing_from_a_table(judge, classifier):
    holdout = HOLDOUT.assign(label=HOLDOUT["label"].mask(HOLDOUT.index < 210, "a rare one"))
    synthetic = SYNTHETIC.query("label != 'class 0'")
    found = judge(TRAIN, synthetic, holdout, ["--json", "--classifier", classifier])
    assert 'The synthetic table has no row of class "class 0".' in found["notes"]
    assert any('Only the holdout has class "a rare one"' in note for note in found["notes"])
    assert found["accuracy"]["real"] > max(0.5, found["accuracy"]["generated"])


def respelled(table):
    return table.assign(label=table["label"].str.replace("class 0", "zero"))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"synthetic": respelled(SYNTHETIC)}, 'synthetic table has class "zero"'),
        ({"holdout": respelled(HOLDOUT)}, 'holdout has class "zero"'),
        ({"synthetic": SYNTHETIC.query("label == 'class 0'")}, "only one class"),
        ({"synthetic": SYNTHETIC.drop(columns="x1")}, 'lacks "x1"'),
        ({"flags": ["--classifier", "knnn"]}, 'Did you mean "knn"'),
        ({"flags": ["--alpha", "2"]}, "`alpha`"),
    ],
)
def test_mistakes_are_named(judge, tables, message):
    assert message in judge(**tables, ok=False)


@pytest.mark.parametrize(
    ("subjects", "message"),
    [(np.arange(300), "60 of the holdout's groups"), (np.arange(300) // 2 + 60, "several rows")],
)
def test_groups_that_would_invalidate_the_tests_are_refused(judge, subjects, message):
    train, holdout = TRAIN.assign(subject=np.arange(60)), HOLDOUT.assign(subject=subjects)
    assert message in judge(train, SYNTHETIC, holdout, ["--group", "subject"], ok=False)


def test_python_gives_the_commands_judgement(judge):
    found = synthtrial.judge(TRAIN, SYNTHETIC, HOLDOUT, label="label", classifier="knn")
    assert found.accuracy == judge(flags=["--json", "--classifier", "knn"])["accuracy"]
