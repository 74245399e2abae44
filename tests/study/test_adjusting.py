"""From a family's p-values to its verdicts."""

import numpy as np
import pandas as pd
import pytest

from synthtrial.study.adjusting import adjust

# The example in Benjamini and Hochberg (1995).
PUBLISHED = [0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324]
PUBLISHED += [0.4262, 0.5719, 0.6528, 0.759, 1.0]


def adjusted(p, correction="fdr_bh", **columns):
    tests = pd.DataFrame({"p_exact": p, "p_population": p}).assign(
        **{"comparison": "mixed-real", "metric": "accuracy", "decides": True, "difference": 0.1}
        | {"p_equivalent": 1.0, "p_no_worse": 1.0, "p_no_gain": 1.0, "informative": True}
        | columns
    )
    return adjust(tests, alpha=0.05, correction=correction)


@pytest.mark.parametrize(("correction", "rejected"), [("fdr_bh", 4), ("bonferroni", 3)])
def test_benjamini_and_hochbergs_example(correction, rejected):
    verdicts = adjusted(PUBLISHED, correction)["verdict"].tolist()
    assert verdicts == ["better"] * rejected + ["inconclusive"] * (15 - rejected)


def test_a_failure_is_named_and_does_not_shrink_its_family():
    found = adjusted([0.03, np.nan])
    assert found["verdict"].tolist() == ["inconclusive", "failed"]
    assert found["q_population"][0] == pytest.approx(0.06)


def test_a_higher_loss_is_worse():
    assert adjusted([0.001], metric="log_loss")["verdict"].item() == "worse"


@pytest.mark.parametrize(
    ("informative", "verdict"), [(True, "equivalent"), (False, "uninformative")]
)
def test_likeness_needs_an_arm_that_beats_guessing(informative, verdict):
    margins = dict.fromkeys(("p_equivalent", "p_no_worse", "p_no_gain"), 0.001)
    (row,) = adjusted([0.9], informative=informative, **margins).itertuples()
    assert (row.verdict, row.no_worse, row.no_gain) == (verdict, informative, informative)


def test_a_further_metric_is_a_family_of_its_own():
    found = adjusted([0.04, 0.9], metric=["accuracy", "mcc"], decides=[True, False])
    assert found["q_population"][0] == 0.04
