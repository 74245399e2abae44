"""`synthtrial test`: the exact test, the corrected t and the adjustment, on a table of scores."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from synthtrial.base.errors import UserError
from synthtrial.base.wording import aligned, level, printable
from synthtrial.cli.dataset_options import add_reading_options, reading_keys
from synthtrial.cli.design_flags import add_design_flags, checked_design

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = (
    *("dataset", "a", "b", "trials", "difference", "p_exact", "q_exact"),
    *("ci_low", "ci_high", "p_corrected_t", "q_corrected_t", "verdict"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scores", metavar="SCORES", help="a table: a row for each trial, a column for each model")
    add("--a", metavar="COLUMN", action="append", default=[], help="a model to test; may repeat")
    add("--b", metavar="COLUMN", help="the model to subtract")
    add(
        "--by",
        metavar="COLUMN",
        action="append",
        default=[],
        help='test each value of this column apart; may repeat (default: "dataset", if present)',
    )
    add(
        "--holdout",
        metavar="SHARE",
        type=float,
        help="the share of rows held out in each trial",
    )
    add_design_flags(parser, ["alpha", "correction"])
    add("--output", metavar="FILE.csv", type=Path, help="also write all columns, unrounded")
    add_reading_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.load import read_frame
    from synthtrial.inference.scores import compare_scores

    design = checked_design(args)
    args.alpha, args.correction = design.alpha, design.correction
    if args.holdout is not None and not 0 < args.holdout < 1:
        raise UserError("--holdout must lie between 0 and 1: 0.1 for ten-fold cross-validation.")
    frame = read_frame(args.scores, **reading_keys(args))
    keys = ("a", "b", "by", "alpha", "correction")
    try:
        table = compare_scores(
            frame, holdout=args.holdout, **{key: getattr(args, key) for key in keys}
        )
    except UserError as error:
        raise UserError(f"{args.scores}: {error}") from None
    if args.output:
        _save(table, args.output, Path(args.scores))
    shown = table[[name for name in _SHOWN if name in table]].dropna(axis="columns", how="all")
    cells = shown.map(
        lambda cell: f"{cell:.3g}" if isinstance(cell, float) else printable(str(cell))
    )
    print(aligned([list(shown), *cells.to_numpy().tolist()], ">"), end="\n\n")
    print(*frame.attrs["notes"], *_notes(table, args), sep="\n")
    return 0


def _save(table: "pd.DataFrame", path: Path, source: Path) -> None:
    from synthtrial.results.table_files import write_csv

    if path.resolve() == source.resolve():
        raise UserError("--output would overwrite the scores. Choose another name.")
    try:
        write_csv(path, table)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None


def _notes(table: "pd.DataFrame", args: argparse.Namespace) -> list[str]:
    notes = [
        "p_exact: on these rows, is a - b more than the noise of splitting? "
        "It does not speak for new data."
    ]
    if table["p_corrected_t"].isna().all():
        notes.append(
            "The corrected t and a verdict for new data need the share of rows held out: "
            "add --holdout 0.2, say, or columns n_train and n_holdout."
        )
    else:
        notes.append(
            f"The {level(args.alpha)} interval and the verdict are for new data, "
            "by Nadeau and Bengio's corrected t."
        )
    notes.append(f"q: p adjusted by {args.correction} in a family of {len(table)}.")
    if not table["exact"].all():
        notes.append("Some p_exact were sampled: over 40 differences, with no common step.")
    if (table["ci_high"] == float("inf")).any():
        notes.append(
            "Differences that never vary give no interval, unless the scores lie between 0 and 1 "
            "and the table has columns n_train and n_holdout."
        )
    return notes
