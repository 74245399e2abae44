"""Choose the subcommand, and show a user's mistake as one short message."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from synthtrial import __version__
from synthtrial.base.errors import UserError

# Each name is a module here with `add_arguments(parser)` and `main(args) -> int`.
COMMANDS = {
    "run": "run a study on data files or a config, into results/",
    "inspect": "show how a data file is read",
    "generate": "fit a generator on all the rows, and write its table",
    "init": "write a commented starter config",
    "space": "show the disk space that earlier work takes in results/, or free it",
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
        status = module.main(args)
        sys.stdout.flush()
        return status
    except UserError as error:
        print(f"synthtrial: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as under `| head`; Python would flush once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # another would break into the clean-up
        return 130
