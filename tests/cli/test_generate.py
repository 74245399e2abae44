"""`synthtrial generate` writes a file in the columns of the one that it read."""

import argparse
import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from synthtrial import UserError
from synthtrial.cli import generate


def run(words):
    parser = argparse.ArgumentParser()
    generate.add_arguments(parser)
    assert generate.main(parser.parse_args(words.split())) == 0


@pytest.fixture(autouse=True)
def real(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, rows = np.random.default_rng(0), 200
    table = pd.DataFrame(
        {
            "id": [f"P{row:04}" for row in range(rows)],
            "age": pd.Series(rng.integers(20, 90, rows), dtype="Int32").mask(
                rng.random(rows) < 0.2
            ),
            "state": rng.choice([-1, 1], rows),
            "dose": rng.lognormal(size=rows).round(3),
            "sign": rng.choice(["+", "-", "a, b"], rows),
            "member": rng.random(rows) < 0.5,
            "born": [datetime.date(1990, 1, day) for day in rng.integers(1, 29, rows)],
        }
    )
    table.to_csv("real.csv", index=False)
    return table


def test_a_csv_keeps_its_columns_and_the_output_names_those_left_out(capsys):
    run("real.csv --label state --keep born --generator gaussian --rows 2000 --output new/made.csv")
    real, made = (pd.read_csv(path, dtype=str) for path in ("real.csv", "new/made.csv"))
    assert (list(made), len(made)) == (list(real)[1:], 2000)
    for name in ("state", "sign", "member", "born"):
        assert set(made[name]) == set(real[name])
    assert made["age"].dropna().str.fullmatch("[2-8][0-9]").all()
    assert made["dose"].astype(float).min() == real["dose"].astype(float).min()
    assert made["age"].isna().mean() == pytest.approx(real["age"].isna().mean(), abs=0.03)
    printed = capsys.readouterr().out
    assert "Wrote 2,000 generated rows to new/made.csv" in printed
    assert 'Column "id" is not written' in printed


def test_parquet_keeps_its_schema(real):
    real = real.astype({"sign": "category", "dose": "float32", "state": "int8"})
    pq.write_table(pa.Table.from_pandas(real).replace_schema_metadata(), "real.parquet")
    run("real.parquet --label state --keep born --per-class 30 -o made.parquet")
    assert pq.read_schema("made.parquet").equals(pq.read_schema("real.parquet").remove(0))
    made = pd.read_parquet("made.parquet")
    assert made["state"].value_counts().tolist() == [30, 30]
    assert set(made["born"]) <= set(real["born"])


def test_a_config_gives_the_datasets_keys_and_a_generators_params(real):
    Path("study").mkdir()
    real.assign(dose=1e6).to_csv("later.csv", index=False)
    Path("study/c.yaml").write_text(
        "generators: [smote, {name: still, use: kde, params: {bandwidth: 0}}]\n"
        "datasets:\n"
        "  a: {source: ../real.csv, label: state, drop: sign, holdout_source: ../later.csv}\n"
        "  b: {source: 'sklearn:iris'}\n"
    )
    run("study/c.yaml --dataset a --generator still -o made.parquet")
    made = pd.read_parquet("made.parquet")
    assert (list(made), len(made)) == (["age", "state", "dose", "member"], 200)
    assert made["dose"].isin(real["dose"]).all()
    run("study/c.yaml --dataset b --generator copula -o iris.csv")
    assert pd.read_csv("iris.csv").shape == (150, 5)
    for words, message in [
        ("--generator still", '--dataset as one of the config\'s: "a", "b"'),
        ("--dataset a", "--generator as one of"),
        ("--dataset a --generator stil", 'Did you mean "still"'),
        ("--dataset a --label dose", "set `label` under its dataset"),
        ("--dataset a --generator smote -o later.csv", "holds the real rows"),
    ]:
        with pytest.raises(UserError, match=message):
            run(f"study/c.yaml -o made.csv {words}")


def test_text_that_a_spreadsheet_would_run_is_guarded(real, capsys):
    real.replace({"sign": {"a, b": "=1+1"}}).rename(columns={"dose": "@dose"}).to_csv("f.csv")
    run("f.csv --label state -o made.csv")
    made = pd.read_csv("made.csv")
    assert set(made["sign"]) == {"+", "-", "'=1+1"}
    assert "'@dose" in made
    assert 'In columns "@dose", "sign", text' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("./real.csv", "holds the real rows"),
        ("link.csv", "holds the real rows"),
        ("made.xlsx", "must end in .csv or .parquet"),
        ("real.csv/made.csv", "cannot write"),
    ],
)
def test_a_bad_output_is_refused_and_the_source_is_untouched(output, message):
    Path("link.csv").symlink_to("real.csv")
    before = Path("real.csv").read_bytes()
    with pytest.raises(UserError, match=message):
        run(f"real.csv --label state -o {output}")
    assert Path("real.csv").read_bytes() == before
