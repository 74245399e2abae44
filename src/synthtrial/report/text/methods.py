"""A methods paragraph for a paper, from the config stored with the results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from synthtrial.base.wording import counted, level, listed
from synthtrial.config.automatic import AUTO_PER_CLASS
from synthtrial.config.components import ClassifierConfig, Component, GeneratorConfig
from synthtrial.report.text import phrases
from synthtrial.report.text.latex import escaped
from synthtrial.report.text.phrases import Row
from synthtrial.report.text.references import cited_in

Config = Mapping[str, Any]

_MOST_NAMED = 8
_AMOUNTS = {
    "auto": (
        "its share of as many rows as trained, or of "
        f"{AUTO_PER_CLASS:,} times the number of classes if that was more"
    ),
    "real": "as many rows as the class had",
    "balance": "as many rows as the class lacked to match the largest",
}
_ARMS = {
    "mixed": "the training and generated rows together (mixed)",
    "generated": "the generated rows alone (generated)",
    "real": "the training rows alone (real)",
    "control": "the training rows repeated to the mixed arm's class counts (control)",
}
_CORRECTIONS = {
    "fdr_bh": "for the false discovery rate (Benjamini and Hochberg, 1995)",
    "fdr_by": "for the false discovery rate under any dependence (Benjamini and Yekutieli, 2001)",
    "holm": "for the family-wise error rate (Holm, 1979)",
    "bonferroni": "for the family-wise error rate (Bonferroni)",
}


def methods_paragraph(provenance: Config, descriptions: Config, rows: Sequence[Row]) -> str:
    """`rows` are the comparisons under the deciding metric."""
    config, resolved = provenance["config"], provenance["resolved"]
    sentences = [*_data(config, resolved, descriptions), *_training(config, resolved, rows)]
    sentences += [*_tests(config, descriptions, rows), *_answers(config)]
    sentences.append(
        f"The study ran in synthtrial {provenance['versions']['synthtrial']}, a Snakemake workflow "
        f"(Mölder et al., 2021), with seed {config['seed']}."
    )
    # Pasted into LaTeX, a percent sign would silently cut the paragraph short.
    return " ".join(sentences).replace("%", " percent")


def methods_text(paragraph: str) -> str:
    return "\n\n".join([paragraph, "References", *cited_in(paragraph)]) + "\n"


def methods_latex(paragraph: str) -> str:
    works = (f"% {work}" for work in cited_in(paragraph))
    return "\n".join([escaped(paragraph), "", "% References", *works]) + "\n"


def _varying(texts: Mapping[str, str]) -> str:
    """What most datasets have, and in brackets what the others have."""
    names: dict[str, list[str]] = {}
    for name, text in texts.items():
        names.setdefault(text, []).append(name)
    usual, *others = sorted(names, key=lambda text: -len(names[text]))
    exceptions = "; ".join(f"{text} for {_some(names[text])}" for text in others)
    return f"{usual} ({exceptions})" if others else usual


def _some(names: Sequence[str]) -> str:
    return listed(names) if len(names) <= _MOST_NAMED else f"{len(names):,} datasets"


def _data(config: Config, resolved: Config, descriptions: Config) -> Iterator[str]:
    if len(descriptions) <= _MOST_NAMED:
        which = ": " + listed(f"{name} ({_shape(facts)})" for name, facts in descriptions.items())
    else:
        sizes = sorted({facts["rows"] for facts in descriptions.values()})
        span = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
        which = f" of {span} rows"
    yield f"We evaluated synthetic training data on {counted(len(descriptions), 'dataset')}{which}."
    trials = _varying({name: f"{own['trials']:,} trials" for name, own in resolved.items()})
    yield f"We ran {trials} on each."
    split = {
        way: [name for name, facts in descriptions.items() if facts["split_by"] == way]
        for way in ("rows", "groups", "time", "file")
    }
    if split["rows"] or split["groups"]:
        yield (
            f"In each trial, {100 * config['holdout']:g}% of a dataset's rows were held out at "
            "random, stratified by class."
        )
    for way, what in {
        "groups": "whole groups of dependent rows were held out, as near to that as they allowed",
        "time": "every trial held out the latest rows",
        "file": "every trial held out one given table",
    }.items():
        if split[way]:
            yield f"In {_some(split[way])}, {what}."
    if config["real_fraction"] != [1]:
        shares = listed((f"{100 * share:g}%" for share in config["real_fraction"]), "or")
        yield f"A stratified {shares} of the remaining rows served as training rows."
    if any(facts["missing_cells"] for facts in descriptions.values()):
        yield (
            "Empty cells were filled from the training rows, and marked by a further feature for "
            "each column that had any."
        )
    if any(facts["categorical"] for facts in descriptions.values()):
        yield "Categorical features were one-hot encoded."


def _shape(facts: Config) -> str:
    sizes = {"row": facts["rows"], "feature": facts["features"], "class": len(facts["classes"])}
    return ", ".join(counted(size, noun) for noun, size in sizes.items())


def _training(config: Config, resolved: Config, rows: Sequence[Row]) -> Iterator[str]:
    numbers = [f"{amount:,}" for amount in config["per_class"] if amount not in _AMOUNTS]
    amounts = [f"{listed(numbers, 'or')} rows"] if numbers else []
    amounts += [text for amount, text in _AMOUNTS.items() if amount in config["per_class"]]
    yield _components([GeneratorConfig(**entry) for entry in config["generators"]], "generator")
    yield f"Fitted on the training rows alone, it made for each class {', or '.join(amounts)}."
    yield _components([ClassifierConfig(**entry) for entry in config["classifiers"]], "classifier")
    arms = {arm for name in phrases.families(rows) for arm in name.split("-")}
    metric = _varying({n: phrases.metric_name(own["metric"][0]) for n, own in resolved.items()})
    yield (
        f"It was trained on {listed(text for arm, text in _ARMS.items() if arm in arms)}, and each "
        f"arm's {metric} was measured on the same holdout."
    )
    if weighted := [name for name, own in resolved.items() if own["class_weight"] == "balanced"]:
        yield f"In {_some(weighted)}, every arm weighed its classes evenly."
    if "balance" in config["per_class"] and "generated" in arms:
        yield "Settings that only balanced the classes had no generated arm."


def _components(entries: Sequence[Component], kind: str) -> str:
    if len(entries) == 1:
        return f"The {kind} was {_component(entries[0], alone=True)}."
    return f"The {kind} was, in turn: {'; '.join(map(_component, entries))}."


def _tests(config: Config, descriptions: Config, rows: Sequence[Row]) -> Iterator[str]:
    sampled = sum(not row["exact"] for row in rows)
    caveat = f"; {sampled:,} of the {len(rows):,} p-values had to be sampled" if sampled else ""
    yield (
        "Whether two arms differed on the rows at hand was tested with the exact two-sided "
        f"sign-flip test on their paired differences (Fisher, 1951){caveat}."
    )
    yield (
        "Because trials share rows, that test says nothing about new data, for which we tested "
        f"each difference again and give unadjusted {level(config['alpha'])} intervals."
    )
    fixed = [name for name, facts in descriptions.items() if facts["holdout_rows"]]
    if len(fixed) < len(descriptions):
        yield (
            "Their variance adds, to that of the mean over trials, the variation between datasets, "
            "estimated from each holdout row's part in the score and calibrated by simulation."
        )
    if fixed:
        yield (
            f"In {_some(fixed)}, trials differed only in their generated rows and seeds, so the "
            "exact test covers generation alone, and the intervals speak for new rows given that "
            "training table."
        )
    yield (
        "Unless significantly different on new data, arms were called equivalent if two one-sided "
        "tests (Schuirmann, 1987) placed their difference within "
        f"\N{PLUS-MINUS SIGN}{config['margin']:g}, and the comparison inconclusive otherwise; one "
        "arm was no worse if a one-sided test placed its loss below that margin. Neither was "
        "claimed unless an arm beat the best constant prediction."
    )
    sizes = sorted({len(family) for family in phrases.families(rows).values()})
    if sizes[-1] > 1:
        yield (
            f"Each test's p-values were adjusted {_CORRECTIONS[config['correction']]} within "
            f"families of {listed((f'{size:,}' for size in sizes), 'or')}, each of which holds one "
            "comparison on every dataset and setting."
        )
    yield f"The significance level was {config['alpha']:g}."
    if len(config["datasets"]) > 1:
        swept = ", adjusted over the settings (Holm, 1979)" if phrases.swept_columns(rows) else ""
        yield f"Across datasets we used the exact Wilcoxon signed-rank test (Demšar, 2006){swept}."


def _answers(config: Config) -> Iterator[str]:
    if "real" in config["arms"] and len(config["generators"]) * len(config["per_class"]) > 1:
        yield (
            "Bounds on the best setting's gain over the real arm allow for every setting tried, "
            "by the distribution of the largest of their correlated t statistics."
        )
    if "real" in config["arms"] and config["curve"]:
        yield (
            "The worth of generated rows was read off the real arm's scores on an eighth, a "
            "quarter, half and all of its training rows."
        )


def _component(entry: Component, alone: bool = False) -> str:
    if getattr(entry, "command", None):
        return f"an outside program ({entry.name})"
    params = {**getattr(entry.kind, "defaults", {}), **entry.params}
    details = [f'"{entry.name}"'] if entry.name != entry.target or not alone else []
    details += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in params.items()]
    # A file's folders are its owner's business, and no part of the method.
    text = entry.kind.description if entry.kind else entry.target.rpartition("/")[2]
    return f"{text} ({', '.join(details)})" if details else text
