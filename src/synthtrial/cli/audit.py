"""`synthtrial audit`: judge the best of many models scored on one holdout."""

import argparse
import json
from dataclasses import asdict, replace

from synthtrial.base.errors import UserError
from synthtrial.cli.dataset_options import add_reading_options, comma_list, reading_keys
from synthtrial.cli.design_flags import add_design_flags, checked_design


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="the true labels, and a column of predictions for each model"
    )
    columns = parser.add_argument_group("columns", "A column is a name, or a position from 1.")
    columns.add_argument("--label", metavar="COLUMN", help="the true labels (default: label)")
    columns.add_argument("--baseline", metavar="COLUMN", help="a model for the others to beat")
    columns.add_argument(
        "--drop",
        metavar="COLUMNS",
        action="extend",
        type=comma_list,
        default=[],
        help="columns that are not predictions, separated by commas",
    )
    add_design_flags(parser, ["alpha", "seed"])
    parser.add_argument("--resamples", type=int, metavar="N", help="label permutations to draw")
    parser.add_argument("--json", action="store_true", help="print JSON, with every attempt")
    add_reading_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.column_names import default_label, find_position
    from synthtrial.datasets.load import read_frame
    from synthtrial.holdout.attempts import check_holdout
    from synthtrial.holdout.auditing import audit_holdout
    from synthtrial.report.text.audit_summary import audit_summary

    design = checked_design(args)
    frame = read_frame(args.file, **reading_keys(args))
    names = list(frame.columns)

    def find(column: str, flag: str) -> str:
        return names[find_position(column, names, flag)]

    try:
        called = None if args.label else default_label(names)
        label = find(args.label or "label", "--label") if called is None else names[called]
        baseline = None if args.baseline is None else find(args.baseline, "--baseline")
        unused = {label, *(find(column, "--drop") for column in args.drop)}
        columns = [(name, frame[name]) for name in names if name not in unused]
        holdout = check_holdout(frame[label], columns, skip_others=True)
        result = audit_holdout(
            holdout,
            baseline=baseline,
            alpha=design.alpha,
            resamples=args.resamples,
            seed=design.seed,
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
