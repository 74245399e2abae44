"""Choose the subcommand, and show a user's mistake as one short message."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from synthtrial import __version__
from synthtrial.base.errors import UserError

# Each name is a module here with `add_arguments(parser)` and `main(args) -> int`.
COMMANDS = {
    "run": "run a study on data files or a config, into results/",
    "inspect": "show how a data file is read",
    "init": "write a commented starter config",
    "judge": "judge a finished synthetic table on one holdout",
    "audit": "judge the best of many models scored on one holdout",
    "test": "test paired scores that were made elsewhere",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal lacks is no error
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="synthtrial",
        description="Does synthetic data help, or replace, your real training data?",
        epilog="Start with: synthtrial run FILE --label COLUMN",
    )
    parser.add_argument("--version", action="version", version=f"synthtrial {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words[:1] == [name]:
            module = import_module(f"synthtrial.cli.{name}")
            module.add_arguments(command)
    args, unknown = parser.parse_known_args(words)
    if unknown and args.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    args.snakemake_flags = unknown
    try:
        return module.main(args)
    except UserError as error:
        print(f"synthtrial: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
