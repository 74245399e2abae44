"""`synthtrial judge`: judge a finished synthetic table on one holdout."""

import argparse
import json
from dataclasses import asdict

from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="the real rows that the generator was given")
    parser.add_argument("synthetic", metavar="SYNTHETIC", help="the rows that it made")
    parser.add_argument("holdout", metavar="HOLDOUT", help="real rows that it never saw")
    parser.add_argument(
        "--classifier",
        metavar="NAME",
        default="svm",
        help="a built-in, package.module:Name or file.py:Name (default: svm)",
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="the level (default: 0.05)")
    parser.add_argument(
        "--margin", type=float, default=0.01, help="a gap too small to matter (default: 0.01)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the classifier (default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.config.design import Design
    from synthtrial.config.loading import validate
    from synthtrial.datasets.load import checked_config, load_together
    from synthtrial.holdout.judging import TABLES, judge
    from synthtrial.report.text.judgement import judgement_summary

    levels = {"seed": args.seed, "alpha": args.alpha, "margin": args.margin}
    (classifier,) = validate(Design, levels | {"classifiers": args.classifier}, "judge").classifiers
    keys = dataset_keys(args)
    configs = {table: checked_config(source=getattr(args, table), **keys) for table in TABLES}
    result = judge(*load_together(configs), classifier, **levels)
    if args.json:
        print(json.dumps({"classifier": classifier.name} | levels | asdict(result), indent=2))
    else:
        print(judgement_summary(result, classifier.name, args.alpha, args.margin))
    return 0
