import json
import re

import numpy as np
import pandas as pd
import pytest
from projects import blobs
from report.reading import parse
from report.reading import text as text_of
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import synthtrial
from synthtrial.cli.main import main
from synthtrial.config.arms import COMPARISONS
from synthtrial.inference.paired import difference_interval, p_at_least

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
    found = judge(
        synthetic=synthetic, flags=["--json", "--classifier", "logistic", "--control=false"]
    )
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
    pairs = map(COMPARISONS.get, found["comparisons"])
    p = [mcnemar(pd.crosstab(right[a], right[b])).pvalue for a, b in pairs]
    assert len(p) == 3
    for name, adjusted in zip(
        found["comparisons"], multipletests(p, method="holm")[1], strict=True
    ):
        own = found["comparisons"][name]
        assert own["p_adjusted"] == pytest.approx(adjusted)
        assert own["ci_low"] < own["difference"] < own["ci_high"]


def test_a_useless_table_is_called_worse_in_words(judge):
    turned = SYNTHETIC["label"].map({f"class {k}": f"class {(k + 1) % 3}" for k in range(3)})
    text = judge(synthetic=SYNTHETIC.assign(label=turned), flags=[])
    assert "Replacing real rows: no. synthetic loses" in text


@pytest.mark.parametrize(("rows", "verdict"), [(50, "inconclusive"), (5000, "equivalent")])
def test_arms_that_agree_are_equivalent_only_on_enough_rows(rows, verdict):
    table = blobs(rows + 200, gap=30)
    found = synthtrial.judge(table[:100], table[100:200], table[200:])
    assert set(found.comparisons["verdict"]) == {verdict}
    assert found.answers["answer"].tolist() == (["open"] * 2 if rows == 50 else ["no", "yes"])


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (3, 11), (40, 25)])
def test_the_margin_tests_invert_the_interval(wins, losses):
    low, high = difference_interval(np.array([wins]), np.array([losses]), 500, 0.1)
    assert p_at_least(wins, losses, 500, high.item()) == pytest.approx(0.05)
    assert p_at_least(losses, wins, 500, -low.item()) == pytest.approx(0.05)


def test_several_tables_are_ranked_in_one_family_and_a_leak_fails_alone(tmp_path, capsys):
    tables = {
        "train": TRAIN,
        "good": SYNTHETIC,
        "shifted": SYNTHETIC.assign(x0=SYNTHETIC["x0"] + 3),
    }
    tables |= {"a&b": pd.concat([SYNTHETIC, HOLDOUT[:60]]), "holdout": HOLDOUT}
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    paths, page = [str(tmp_path / f"{name}.csv") for name in tables], tmp_path / "judged.html"
    assert main(["judge", *paths, "--json", "--report", str(page)]) == 1
    found = json.loads(capsys.readouterr().out)
    assert [row["generator"] for row in found["ranking"]] == ["good", "shifted"] * 2
    rows = [row for own in found["tables"].values() for row in own["comparisons"].values()]
    assert [row["verdict"] == "failed" for row in rows] == [False] * 8 + [True] * 4
    expected = multipletests([row["p_value"] or 1 for row in rows], method="holm")[1]
    assert [row["p_adjusted"] for row in rows[:8]] == pytest.approx(expected[:8])
    shown = text_of(parse(page.read_text()))
    assert '"a_b" has seen the holdout' in shown
    assert found["answers"][0]["recommendation"] in shown


def test_the_training_table_is_no_holdout(judge):
    assert "is the training table" in judge(holdout=TRAIN, ok=False)


def test_two_files_get_their_fidelity_and_no_verdict(tmp_path, capsys):
    for name, table in {"real": HOLDOUT, "made": SYNTHETIC.assign(x1=9.0)}.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    assert main(["judge", str(tmp_path / "real.csv"), str(tmp_path / "made.csv")]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("There is no honest verdict without a holdout.")
    assert "differ most are x1," in printed


def test_near_copies_of_training_rows_stand_beside_their_score(judge):
    printed = judge(synthetic=TRAIN.assign(x0=TRAIN["x0"] + 0.003), flags=[])
    assert re.search(r"\n  synthetic +0\.\d+ .* 100%\n", printed)
    assert "synthetic copies real rows" in printed


def test_a_table_of_one_class_is_judged_for_adding_only():
    found = synthtrial.judge(TRAIN, SYNTHETIC.query("label == 'class 0'"), HOLDOUT)
    assert found.comparisons["comparison"].tolist() == ["mixed-real", "mixed-control"]
    assert found.answers["question"].tolist() == ["add"]


def test_truth_values_r_names_and_trailing_dots_are_matched(judge):
    def marked(table):
        return table.assign(**{"is big": table["x0"] > 0})

    def as_r_writes(table):
        return table.assign(**{"is.big": 1 * (table["x0"] > 0), "label": table["label"] + "."})

    clean = judge(*map(marked, (TRAIN, SYNTHETIC, HOLDOUT)))
    found = judge(marked(TRAIN), as_r_writes(SYNTHETIC), as_r_writes(HOLDOUT))
    assert found["comparisons"] == clean["comparisons"]
    assert any('"is.big" as "is big"' in note for note in found["notes"])


@pytest.mark.parametrize("coded", ["synthetic", "holdout"])
def test_a_column_with_other_categories_is_refused_by_name(judge, coded):
    tables = {"train": TRAIN, "synthetic": SYNTHETIC, "holdout": HOLDOUT}
    for name, table in tables.items():
        tables[name] = table.assign(
            grade=np.where(table.index % 2, *("ab" if name == coded else "pq"))
        )
    assert 'column "grade" holds "a", "b"' in judge(**tables, ok=False)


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
    assert any('(47, in column "x0")' in note for note in empty["notes"])
    assert any('has "odd", which no training row has' in note for note in empty["notes"])


def test_columns_are_matched_by_name(judge):
    assert judge(synthetic=SYNTHETIC.iloc[:, ::-1]) == judge()


@pytest.mark.parametrize("classifier", ["svm", "knn"])
def test_a_class_may_be_missing_from_a_table(judge, classifier):
    holdout = HOLDOUT.assign(label=HOLDOUT["label"].mask(HOLDOUT.index < 210, "a rare one"))
    synthetic = SYNTHETIC.query("label != 'class 0'")
    found = judge(TRAIN, synthetic, holdout, ["--json", "--classifier", classifier])
    assert any('"synthetic" has no row of class "class 0"' in note for note in found["notes"])
    assert any('Only the holdout has class "a rare one"' in note for note in found["notes"])
    assert found["accuracy"]["real"] > 0.5


def respelled(table):
    return table.assign(label=table["label"].str.replace("class 0", "zero"))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"synthetic": respelled(SYNTHETIC)}, '"synthetic" has class "zero"'),
        ({"holdout": respelled(HOLDOUT)}, 'holdout has class "zero"'),
        ({"synthetic": SYNTHETIC.drop(columns="x1")}, 'lacks "x1"'),
        ({"flags": ["--classifier", "knnn"]}, 'Did you mean "knn"'),
        ({"flags": ["--alpha", "2"]}, "`alpha`"),
    ],
)
def test_mistakes_are_named(judge, tables, message):
    assert message in judge(**tables, ok=False)


def test_groups_are_units_and_must_not_cross():
    train = TRAIN.assign(subject=np.arange(60))
    alone = HOLDOUT[:100].assign(subject=np.arange(100) + 60)
    once, thrice = (
        synthtrial.judge(train, SYNTHETIC, pd.concat([alone] * n), group="subject").comparisons
        for n in (1, 3)
    )
    assert thrice["standard_error"].tolist() == pytest.approx(once["standard_error"], rel=0.2)
    with pytest.raises(synthtrial.UserError, match="subjects on both sides"):
        synthtrial.judge(train, SYNTHETIC, HOLDOUT.assign(subject=np.arange(300)), group="subject")


def test_python_gives_the_commands_judgement(judge):
    found = synthtrial.judge(
        TRAIN, {"synthetic": SYNTHETIC}, HOLDOUT, label="label", classifier="knn"
    )
    flags = ["--classifier", "knn"]
    assert repr(found).splitlines()[:8] == judge(flags=flags).splitlines()[:8]
    assert found.fidelity["generator"].tolist() == ["synthetic"]
    assert found.answers["recommendation"][0] in found._repr_html_()
