"""A methods paragraph for a paper, from the config stored with the results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from synthtrial.base.wording import counted, level, listed
from synthtrial.config.components import ClassifierConfig, Component, GeneratorConfig
from synthtrial.inference.population import method_description
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row
from synthtrial.report.text.references import cited_in

Config = Mapping[str, Any]

_MOST_NAMED = 8
_AMOUNTS = {
    "real": "as many rows as the class had",
    "balance": "as many rows as the class lacked to match the largest",
}
_ARMS = {
    "mixed": "the training and generated rows together (mixed)",
    "generated": "the generated rows alone (generated)",
    "real": "the training rows alone (real)",
}
_CORRECTIONS = {
    "fdr_bh": "for the false discovery rate (Benjamini and Hochberg, 1995)",
    "fdr_by": "for the false discovery rate under any dependence (Benjamini and Yekutieli, 2001)",
    "holm": "for the family-wise error rate (Holm, 1979)",
    "bonferroni": "for the family-wise error rate (Bonferroni)",
}


def methods_paragraph(provenance: Config, descriptions: Config, rows: Sequence[Row]) -> str:
    config = provenance["config"]
    sentences = [*_data(config, descriptions), *_training(config, rows), *_tests(config, rows)]
    sentences.append(
        f"The study ran in synthtrial {provenance['versions']['synthtrial']}, a Snakemake workflow "
        f"(Mölder et al., 2021), with seed {config['seed']}."
    )
    return " ".join(sentences)


def methods_text(paragraph: str) -> str:
    return "\n\n".join([paragraph, "References", *cited_in(paragraph)]) + "\n"


def _data(config: Config, descriptions: Config) -> Iterator[str]:
    if len(descriptions) <= _MOST_NAMED:
        which = ": " + listed(f"{name} ({_shape(facts)})" for name, facts in descriptions.items())
    else:
        sizes = sorted({facts["rows"] for facts in descriptions.values()})
        span = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
        which = f" of {span} rows"
    yield f"We evaluated synthetic training data on {counted(len(descriptions), 'dataset')}{which}."
    yield (
        f"In each of {config['trials']:,} trials, {100 * config['holdout']:g}% of a dataset's rows "
        "were held out at random, stratified by class."
    )
    if grouped := [name for name, facts in descriptions.items() if facts["groups"]]:
        where = listed(grouped) if len(grouped) <= _MOST_NAMED else f"{len(grouped):,} datasets"
        yield f"In {where}, whole groups of rows were held out, as near to that as they allowed."
    if config["real_fraction"] != [1]:
        shares = listed((f"{100 * share:g}%" for share in config["real_fraction"]), "or")
        yield f"A stratified {shares} of the remaining rows served as training rows."
    if any(facts["missing_cells"] for facts in descriptions.values()):
        yield "Empty cells were filled with the training rows' median, or their commonest category."
    if any(facts["categorical"] for facts in descriptions.values()):
        yield "Categorical features were one-hot encoded."


def _shape(facts: Config) -> str:
    sizes = {"row": facts["rows"], "feature": facts["features"], "class": len(facts["classes"])}
    return ", ".join(counted(size, noun) for noun, size in sizes.items())


def _training(config: Config, rows: Sequence[Row]) -> Iterator[str]:
    numbers = [f"{amount:,}" for amount in config["per_class"] if amount not in _AMOUNTS]
    amounts = [f"{listed(numbers, 'or')} rows"] if numbers else []
    amounts += [text for amount, text in _AMOUNTS.items() if amount in config["per_class"]]
    yield _components([GeneratorConfig(**entry) for entry in config["generators"]], "generator")
    yield f"Fitted on the training rows alone, it made for each class {', or '.join(amounts)}."
    yield _components([ClassifierConfig(**entry) for entry in config["classifiers"]], "classifier")
    arms = {arm for name in phrases.families(rows) for arm in name.split("-")}
    yield (
        f"It was trained on {listed(text for arm, text in _ARMS.items() if arm in arms)}, and each "
        f"arm's {phrases.metric_name(config['metric'])} was measured on the same holdout."
    )
    if "balance" in config["per_class"] and "generated" in arms:
        yield "Settings that only balanced the classes had no generated arm."


def _components(entries: Sequence[Component], kind: str) -> str:
    if len(entries) == 1:
        return f"The {kind} was {_component(entries[0], alone=True)}."
    return f"The {kind} was, in turn: {'; '.join(map(_component, entries))}."


def _tests(config: Config, rows: Sequence[Row]) -> Iterator[str]:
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
    yield method_description(config["metric"])
    yield (
        "Unless significantly different on new data, arms were called equivalent if two one-sided "
        "tests (Schuirmann, 1987) placed their difference within "
        f"\N{PLUS-MINUS SIGN}{config['margin']:g}, and the comparison inconclusive otherwise; one "
        "arm was no worse if a one-sided test placed its loss below that margin."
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


def _component(entry: Component, alone: bool = False) -> str:
    if getattr(entry, "command", None):
        return f"an outside program ({entry.name})"
    params = {**getattr(entry.kind, "defaults", {}), **entry.params}
    details = [f'"{entry.name}"'] if entry.name != entry.target or not alone else []
    details += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in params.items()]
    # A file's folders are its owner's business, and no part of the method.
    text = entry.kind.description if entry.kind else entry.target.rpartition("/")[2]
    return f"{text} ({', '.join(details)})" if details else text
