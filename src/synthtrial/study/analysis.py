"""From scores to tests, and on to verdicts and answers. The workflow and `compare` share this."""

from collections.abc import Iterable, Iterator, Mapping
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.config.arms import QUESTIONS, SETTING, Source
from synthtrial.config.design import Design
from synthtrial.inference.across import across_datasets
from synthtrial.inference.null import null_histogram
from synthtrial.study.adjusting import adjust
from synthtrial.study.answers import BOUNDS, decide
from synthtrial.study.bounds import bounds
from synthtrial.study.comparing import (
    TESTS,
    UNTESTED,
    Pair,
    comparisons_of,
    tested,
    trial_differences,
)
from synthtrial.study.notes import is_rebalanced, repeated_datasets
from synthtrial.study.ranking import RANKING, ranked
from synthtrial.study.scoped import Scoped, read_scopes
from synthtrial.study.scoring_tables import Tables, stack
from synthtrial.study.worth import CURVE_COLUMNS, curve_points

Facts = Mapping[str, Any]  # a dataset's description
_SCOPE = ("dataset", "classifier", "real_fraction", "metric")
_COPYING = 0.5  # the share of copies, or of near copies, above which a generator is said to copy


def tested_tables(name: str, facts: Facts, scores: Tables, design: Design) -> Tables:
    """One dataset's "tests", "nulls", "bounds", "ranking" and "curve".

    They come from its "evidence", "generation" and "fidelity". `design` is resolved for it.
    """
    scopes = {
        (s.classifier, s.real_fraction, s.evidence.metric.name): s
        for s in read_scopes(scores["evidence"])
    }
    failed = set(_sources(scores["generation"].query("failure != ''")))
    pairs = [
        (s, comparison)
        for s in design.settings()
        for comparison in comparisons_of(design, s.per_class)
    ]
    deciding = [scope for key, scope in scopes.items() if key[2] == design.metric[0]]

    def pairs_of(scope: Scoped) -> list[Pair]:
        key = scope.classifier, scope.real_fraction
        return [pair for pair in pairs if pair[0].scope == key and pair[0].source not in failed]

    def in_scopes(rows_of: Any, columns: Iterable[str]) -> pd.DataFrame:
        rows = [
            {"dataset": name, "classifier": s.classifier, "real_fraction": s.real_fraction}
            | {"metric": design.metric[0]}
            | row
            for s in deciding
            for row in rows_of(s)
        ]
        return pd.DataFrame(rows, columns=[*_SCOPE, *columns])

    found = {
        (*pair, metric): row
        for (_, _, metric), scope in scopes.items()
        if (own := pairs_of(scope))
        for pair, row in zip(own, tested(scope, own, design.alpha, design.margin), strict=True)
    }
    sizes = list(facts["classes"].values())
    tests = [
        {"dataset": name, **setting._asdict(), "comparison": comparison, "metric": metric}
        | {"trials": design.trials, "decides": metric == design.metric[0]}
        | found.get((setting, comparison, metric), UNTESTED)
        | {"rebalanced": is_rebalanced(sizes, setting.per_class)}
        for metric in design.metric
        for setting, comparison in pairs
    ]
    arms = QUESTIONS.values()
    return {
        "tests": pd.DataFrame(
            tests,
            columns=[
                "dataset",
                *SETTING,
                "comparison",
                "metric",
                "trials",
                "decides",
                *TESTS,
                "rebalanced",
            ],
        ),
        "nulls": _nulls(name, [(scope, own) for scope in deciding if (own := pairs_of(scope))]),
        "bounds": pd.DataFrame(
            _bounds(name, facts, scores, design, scopes, failed), columns=BOUNDS
        ),
        "ranking": in_scopes(
            lambda s: (r for arm in arms for r in ranked(s, arm, design.alpha)), RANKING
        ),
        "curve": in_scopes(lambda s: curve_points(s, design.alpha), CURVE_COLUMNS),
    }


def adjusted_tables(joined: Tables, data_hashes: Mapping[str, str], design: Design) -> Tables:
    """The study's "comparisons", "answers", "across" and "notes", from all its datasets' tables."""
    levels: dict[str, Any] = {"alpha": design.alpha, "correction": design.correction}
    comparisons = adjust(joined["tests"], **levels)
    repeats = repeated_datasets(data_hashes)
    distinct = comparisons["decides"] & ~comparisons["dataset"].isin(repeats["dataset"])
    return {
        "comparisons": comparisons,
        "answers": decide(joined["bounds"], margin=design.margin, **levels),
        "across": across_datasets(comparisons[distinct], alpha=design.alpha),
        "notes": pd.concat([joined["notes"], repeats], ignore_index=True),
    }


def _sources(table: pd.DataFrame) -> Iterator[Source]:
    return zip(*(table[key].tolist() for key in SETTING[:3]), strict=True)


def _bounds(
    name: str,
    facts: Facts,
    scores: Tables,
    design: Design,
    scopes: Mapping[Any, Scoped],
    failed: set[Source],
) -> Iterator[dict[str, Any]]:
    copying = set(_sources(scores["generation"].query(f"copy_share > {_COPYING}")))
    copying |= set(_sources(scores["fidelity"].query(f"near_copy_share > {_COPYING}")))
    copiers = {entry.name for entry in design.generators if entry.has("copies")}
    for classifier, share in design.scopes() if "real" in design.arms else ():
        scope = scopes[classifier, share, design.metric[0]]
        for question, arm in QUESTIONS.items():
            sources = [s for s in design.sources() if s[2] == share and arm in design.arms_of(s[1])]
            if not sources:
                continue
            row = {"generator": "", "per_class": "", "settings": 0, "gain": nan}
            row |= dict.fromkeys(("likely", "informative", "likely_over_control"), False)
            if scope.of_arm(arm):
                row = bounds(scope, question, design.alpha, design.margin)
            yield (
                row
                | dict(zip(_SCOPE, (name, classifier, share, design.metric[0]), strict=True))
                | {
                    "question": question,
                    "rows": facts["rows"],
                    "copies": row["generator"] in copiers
                    or (row["generator"], row["per_class"], share) in copying,
                    "failed": ", ".join(dict.fromkeys(s[0] for s in sources if s in failed)),
                    "giveaway": facts["giveaway"] or "",
                }
            )


def _nulls(name: str, scopes: Iterable[tuple[Scoped, list[Pair]]]) -> pd.DataFrame:
    """For each comparison, a histogram of the mean difference under random signs."""
    parts: dict[Any, dict[str, list[Any]]] = {}
    for scope, pairs in scopes:
        for (setting, comparison), own in zip(pairs, trial_differences(scope, pairs), strict=True):
            value, probability = null_histogram(own)
            columns: dict[str, Any] = {"comparison": [comparison] * len(value), "value": value}
            columns |= {"probability": probability, "observed": np.full(len(value), own.mean())}
            for key, cells in columns.items():
                parts.setdefault(setting, {}).setdefault(key, []).extend(cells)
    return stack(name, parts)
