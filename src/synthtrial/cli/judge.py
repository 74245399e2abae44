"""`synthtrial judge`: judge a finished synthetic table on one holdout."""

import argparse
import json
from dataclasses import asdict

from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.cli.design_flags import add_design_flags, checked_design
from synthtrial.config.design import default_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="the real rows that the generator was given")
    parser.add_argument("synthetic", metavar="SYNTHETIC", help="the rows that it made")
    parser.add_argument("holdout", metavar="HOLDOUT", help="real rows that it never saw")
    parser.add_argument(
        "--classifier",
        metavar="NAME",
        help=f"a built-in, module:Name or file.py:Name. Default: {default_text('classifiers')}.",
    )
    add_design_flags(parser, ["alpha", "margin", "seed"])
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.load import checked_config, load_together
    from synthtrial.holdout.judging import TABLES, judge
    from synthtrial.report.text.judgement import judgement_summary

    design = checked_design(args, **({"classifiers": args.classifier} if args.classifier else {}))
    (classifier,), levels = (
        design.classifiers,
        design.model_dump(include={"seed", "alpha", "margin"}),
    )
    keys = dataset_keys(args)
    configs = {table: checked_config(source=getattr(args, table), **keys) for table in TABLES}
    result = judge(*load_together(configs), classifier, **levels)
    if args.json:
        print(json.dumps({"classifier": classifier.name} | levels | asdict(result), indent=2))
    else:
        print(judgement_summary(result, classifier.name, design.alpha, design.margin))
    return 0
