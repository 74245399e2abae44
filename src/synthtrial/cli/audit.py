"""`synthtrial audit`: judge the best of many models scored on one holdout."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from synthtrial.base.errors import UserError, suggest
from synthtrial.cli.dataset_options import add_reading_options, comma_list, reading_keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="the true labels, and a column of predictions for each model"
    )
    columns = parser.add_argument_group("columns", "A column is a name, or a position from 1.")
    columns.add_argument(
        "--label", metavar="COLUMN", default="label", help="the true labels (default: label)"
    )
    columns.add_argument("--baseline", metavar="COLUMN", help="a model for the others to beat")
    columns.add_argument(
        "--drop",
        metavar="COLUMNS",
        action="extend",
        type=comma_list,
        default=[],
        help="columns that are not predictions, separated by commas",
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="the level (default: 0.05)")
    parser.add_argument("--resamples", type=int, metavar="N", help="label permutations to draw")
    parser.add_argument("--seed", type=int, default=0, help="for the resampling (default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON, with every attempt")
    add_reading_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.load import read_frame
    from synthtrial.holdout.attempts import check_holdout
    from synthtrial.holdout.auditing import audit_holdout
    from synthtrial.report.text.audit_summary import audit_summary

    frame = read_frame(args.file, **reading_keys(args))
    names = list(frame.columns)
    try:
        label = _find(args.label, names, "--label")
        baseline = None if args.baseline is None else _find(args.baseline, names, "--baseline")
        unused = {label, *(_find(column, names, "--drop") for column in args.drop)}
        columns = [(name, frame[name]) for name in names if name not in unused]
        holdout = check_holdout(frame[label], columns, skip_others=True)
        result = audit_holdout(
            holdout, baseline=baseline, alpha=args.alpha, resamples=args.resamples, seed=args.seed
        )
    except UserError as error:
        raise UserError(f"{args.file}: {error}") from None
    result = replace(result, notes=(*frame.attrs["notes"], *result.notes))
    if args.json:
        found = {"beats_chance": result.beats_chance, "beats_baseline": result.beats_baseline}
        print(json.dumps(asdict(result) | found, indent=2))
    else:
        print(audit_summary(result, baseline))
    return 0


def _find(column: str, names: Sequence[str], flag: str) -> str:
    from synthtrial.datasets.labels import tidy
    from synthtrial.datasets.reading.raw_table import listing

    if tidy(column) in names:
        return tidy(column)
    if column.isdecimal() and 1 <= int(column) <= len(names):
        return names[int(column) - 1]
    hint = suggest(column, names) or f" It has {listing(names)}."
    raise UserError(f'There is no column "{column}".{hint} Check {flag}.')
