import jsonschema
import pytest
import yaml
from projects import ROOT

from synthtrial import UserError
from synthtrial.cli.init import starter
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.design import StudyConfig
from synthtrial.config.loading import read_yaml, study_config
from synthtrial.config.report_keys import ReportConfig
from synthtrial.config.schema import schema_text

IRIS = {"datasets": {"iris": {"source": "sklearn:iris"}}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trails": 3}, 'unknown key "trails". Did you mean "trials"'),
        (
            {"datasets": {"a": {"source": "a.csv", "lable": "y"}}},
            'datasets.a.*Did you mean "label"',
        ),
        ({"datasets": {"a": {}}}, "datasets.a.source.*required"),
        ({"datasets": {}}, "datasets"),
        ({"datasets": {"../up": "a.csv"}}, "must start with a letter"),
        ({"datasets": {"a": "a.csv", "A": "b.csv"}}, "listed twice"),
        ({"trials": 10**9}, "trials.*100000"),
        ({"trials": True}, "trials.*number"),
        ({"holdout": 20}, "holdout.*less than 1"),
        ({"alpha": float("nan")}, "alpha"),
        ({"per_class": "lots"}, 'per_class.*"balance"'),
        ({"per_class": [5, 5]}, "listed twice"),
        ({"per_class": list(range(1, 1002))}, "1,001 settings"),
        ({"per_class": "balance", "arms": ["mixed", "generated"]}, "needs mixed and real"),
        ({"generators": ["gausian"]}, 'Did you mean "gaussian"'),
        ({"generators": ["nowhere.py:Mine"]}, "no file nowhere.py"),
    ],
)
def test_a_mistake_gets_one_line(keys, message):
    with pytest.raises(UserError, match=message) as error:
        study_config(IRIS | keys)
    assert "\n" not in str(error.value)


def test_numbers_may_arrive_as_text():
    config = study_config(IRIS | {"alpha": "1e-3", "trials": "20", "per_class": "30"})
    assert (config.alpha, config.trials, config.per_class) == (0.001, 20, (30,))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "c.yaml").write_bytes("datasets:\r\n  Größe: a.csv\r\n".encode(encoding))
    assert read_yaml(tmp_path / "c.yaml") == {"datasets": {"Größe": "a.csv"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"datasets:\n  a: x\n  a: y\n", 'line 3: "a" is given twice'),
        (b"datasets:\n\ta: x\n", "line 2.*plain spaces"),
        (b"datasets: {Gr\xf6\xdfe: x}", "Save it as UTF-8"),
        (b"datasets:\n  010: x\n", "010 would be read as 8: put it in quotes"),
        (b"", "datasets"),
    ],
)
def test_a_broken_config_names_the_cause(tmp_path, content, message):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_yaml(tmp_path / "c.yaml")


def test_files_are_found_beside_the_config_unless_that_is_ambiguous(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/a.csv").touch()
    given, files = {"datasets": {"a": "a.csv"}}, [tmp_path / "sub/c.yaml"]
    assert study_config(given, files).datasets["a"].source == "sub/a.csv"
    (tmp_path / "a.csv").touch()
    with pytest.raises(UserError, match="could be"):
        study_config(given, files)


def test_the_starter_config_holds_the_defaults():
    config = study_config(yaml.safe_load(starter(IRIS["datasets"])))
    assert config.model_dump() == study_config(IRIS).model_dump()


def test_the_schema_is_current_and_fits_the_shipped_configs():
    assert (ROOT / "config/config.schema.json").read_text().strip() == schema_text()
    for path in (ROOT / "config").glob("*.yaml"):
        study_config(read_yaml(path))
        jsonschema.validate(read_yaml(path), yaml.safe_load(schema_text()))


@pytest.mark.parametrize("model", [StudyConfig, DatasetConfig, ReportConfig])
def test_every_key_is_documented(model):
    pages = (ROOT / "config/README.md").read_text() + (ROOT / "docs/data.md").read_text()
    assert [key for key in model.model_fields if f"`{key}`" not in pages] == []
