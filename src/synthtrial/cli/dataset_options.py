"""A dataset's config keys as flags, for every command that reads a data file."""

import argparse
from typing import Any

_COLUMN_KEYS = ("label", "features", "drop", "keep", "categorical", "group", "positive")
_SOURCE_KEYS = ("transpose", "checksum")
_READING_KEYS = ("delimiter", "decimal", "encoding", "header", "sheet", "missing")


def add_dataset_options(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group(
        "columns", "A column is a name, or a position from 1. Separate several with commas."
    )
    columns.add_argument("--label", metavar="COLUMN", help="the column that holds the class")
    for key, summary in {
        "features": "use only these columns, or this variable of a .mat or .npz file",
        "drop": "leave these columns out",
        "keep": "use these although they look like an index, an identifier or the label",
        "categorical": "the numbers in these columns are codes for categories",
    }.items():
        columns.add_argument(
            f"--{key}", metavar="COLUMNS", action="extend", type=comma_list, help=summary
        )
    columns.add_argument(
        "--group", metavar="COLUMN", help="keep each subject's rows on one side of every split"
    )
    columns.add_argument("--positive", metavar="CLASS", help="the class that f1 is about")
    reading = add_reading_options(parser)
    reading.add_argument(
        "--file-format",
        choices=["text", "parquet", "excel", "arff", "libsvm", "npz", "mat"],
        metavar="NAME",
        help="one of %(choices)s",
    )
    reading.add_argument(
        "--transpose",
        action=argparse.BooleanOptionalAction,
        help="whether a square matrix has its rows saved as columns",
    )
    reading.add_argument("--checksum", metavar="HASH", help="sha256:HEX of the file at a URL")


def add_reading_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    reading = parser.add_argument_group("reading", "Needed only where a file is ambiguous.")
    reading.add_argument("--delimiter", metavar="MARK", help="a character, or tab, or space")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help='"." or ","')
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    reading.add_argument(
        "--header", metavar="LINE", type=_header, help="the line with the column names, or false"
    )
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    reading.add_argument(
        "--missing",
        metavar="WORDS",
        action="extend",
        type=comma_list,
        help="what stands for an empty cell, as in --missing=-999,NA",
    )
    return reading


def dataset_keys(args: argparse.Namespace) -> dict[str, Any]:
    """The dataset keys that were given as flags."""
    keys = _given(args, _COLUMN_KEYS + _SOURCE_KEYS + _READING_KEYS)
    return keys | ({"format": args.file_format} if args.file_format else {})


def reading_keys(args: argparse.Namespace) -> dict[str, Any]:
    """The keys for `read_frame` that were given as flags."""
    return _given(args, _READING_KEYS)


def _given(args: argparse.Namespace, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: getattr(args, key) for key in keys if getattr(args, key) is not None}


def comma_list(text: str) -> list[str]:
    """Split at commas. As in a CSV file, double quotes protect a name that holds one."""
    import csv

    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def _header(text: str) -> bool | int:
    answers = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    if text.lower() in answers:
        return answers[text.lower()]
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a line counted from 1, or false")
    return int(text)
