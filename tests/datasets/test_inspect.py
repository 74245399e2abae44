import argparse
import json

import pytest

from synthtrial.base.errors import UserError
from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.cli.main import main
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.load import checked_config


@pytest.fixture
def path(clinic, tmp_path):
    (tmp_path / "a.csv").write_text("Export\n" + clinic.to_csv(sep=";", decimal=","), "utf-8")
    return str(tmp_path / "a.csv")


def test_json(path, clinic, capsys):
    assert main(["inspect", "--drop", "3,visits", path, "--label", "8", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["rows"], facts["features"], facts["missing_cells"]) == (40, 4, 2)
    assert facts["classes"] == clinic.label.value_counts().to_dict()
    assert list(facts["left_out"]) == ["column 1", "income", "visits"]


def test_the_summary_shows_each_decision(path, capsys):
    main(["inspect", path])
    shown = " ".join(capsys.readouterr().out.split())
    for decision in ["semicolons", "Header line 2", '"Export"', "Decimal comma", "a row index"]:
        assert decision in shown
    assert "3 categories: Köln, New York, Paris" in shown


def test_a_mistake_is_one_line(path, capsys):
    assert main(["inspect", path, "--label", "City"]) == 1
    assert capsys.readouterr().err.endswith('no column "City". Did you mean "city"? Set `label`.\n')


def test_every_key_has_a_flag_that_leaves_files_alone():
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+")
    add_dataset_options(parser)
    flags = vars(parser.parse_args(["a"]))
    assert set(DatasetConfig.model_fields) - set(flags) == {"source"}
    words = [
        "--drop",
        'a, "b,c"',
        "--drop",
        "d",
        "--header",
        "no",
        "--file-format",
        "text",
        "x",
        "y",
    ]
    args = parser.parse_args(words)
    assert args.files == ["x", "y"]
    assert dataset_keys(args) == {"drop": ["a", "b,c", "d"], "header": False, "format": "text"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"label": False}, "Put it in quotes"),
        ({"drop": [0]}, "count from 1"),
        ({"lable": "a"}, 'Did you mean "label"'),
        ({"encoding": "rot13"}, "unknown encoding"),
        ({"checksum": "abc"}, "64 hex digits"),
    ],
)
def test_bad_keys(keys, message):
    with pytest.raises(UserError, match=message):
        checked_config(source="a.csv", **keys)


def test_flags_for_pairs_and_switches():
    add_dataset_options(parser := argparse.ArgumentParser())
    words = ["--relabel", "<=50K.=<=50K,a=b", "--relabel", "c=d", "--independent", "--time", "t"]
    relabel = {"<=50K.": "<=50K", "a": "b", "c": "d"}
    expected = {"relabel": relabel, "independent": True, "time": "t"}
    assert dataset_keys(parser.parse_args(words)) == expected
