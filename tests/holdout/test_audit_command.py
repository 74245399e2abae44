import json

import numpy as np
import pandas as pd
import pytest

from synthtrial import audit
from synthtrial.cli.main import main


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=60)
    skills = {"old": 0.2, "forest": 0.9, "knn": 0.0}
    models = {
        name: np.where(rng.random(60) < skill, truth, rng.integers(2, size=60))
        for name, skill in skills.items()
    }
    return pd.DataFrame({"truth": truth, **models})


@pytest.fixture
def command(tmp_path, capsys):
    def run(frame, *flags, status=0, index=False):
        frame.to_csv(tmp_path / "scored.csv", index=index)
        assert main(["audit", str(tmp_path / "scored.csv"), "--label", "truth", *flags]) == status
        return "".join(capsys.readouterr())

    return run


def test_it_ends_with_a_sentence_for_a_paper(frame, command):
    sentence = command(frame, "--baseline", "old").splitlines()[-1]
    assert sentence.startswith('Of 3 models scored on one holdout of 60 rows, "forest" had')
    assert "and was significantly better than chance" in sentence
    assert '1 of 2 significantly beat the baseline "old"' in sentence
    alone = command(frame, "--drop", "old,3").splitlines()[-1]
    assert '"knn" had an accuracy' in alone
    assert "was not significantly" in alone


def test_json_equals_the_function(frame, command):
    printed = json.loads(command(frame, "--json", "--baseline", "2"))
    result = audit(frame["truth"], frame.drop(columns="truth"), baseline="old")
    assert (printed["p_adjusted"], printed["ci_low"]) == (result.p_adjusted, result.ci_low)
    assert printed["beats_baseline"] == ["forest"]


def test_one_and_one_point_zero_and_quoted_one_are_one_label(frame, command):
    spelt = frame.assign(forest=frame["forest"].astype(float), knn=frame["knn"].map(" {}".format))
    assert command(spelt) == command(frame)


def test_ids_and_probabilities_are_left_out_and_named(frame, command):
    extended = frame.assign(patient=[f"P{row}" for row in range(60)], proba=np.linspace(0, 1, 60))
    output = command(extended, index=True)
    assert output.endswith(command(frame))
    assert output.count("row ids") == 2
    assert '"proba" is left out' in output


def test_mistakes_name_the_column(frame, command):
    assert 'no column "Forest". Did you mean "forest"?' in command(
        frame, "--baseline", "Forest", status=1
    )
    assert 'no column "truth"' in command(frame.drop(columns="truth"), status=1)
    assert '"split" holds "test"' in command(frame.assign(split="test"), status=1)
    frame.loc[6, "knn"] = np.nan
    assert '"knn" has no prediction in row 7' in command(frame, status=1)


def test_the_label_may_be_in_capitals(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("LABEL,model\n" + "a,a\nb,b\n" * 10)
    assert main(["audit", str(tmp_path / "a.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["beats_chance"]
