"""`synthtrial space`: what earlier work takes in a results folder, and freeing it."""

import argparse
from pathlib import Path

from synthtrial.base.errors import UserError
from synthtrial.base.wording import aligned
from synthtrial.cli.run import refuse_windows

_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--directory", "-d", type=Path, default=Path(), help="the folder that holds results/"
    )
    parser.add_argument(
        "--free", action="store_true", help="delete it, so that it must be trained again if needed"
    )


def main(args: argparse.Namespace) -> int:
    refuse_windows()

    from synthtrial.base.files import writing
    from synthtrial.workflow import paths
    from synthtrial.workflow.locks import claim
    from synthtrial.workflow.space import Space
    from synthtrial.workflow.store import Store

    store = Store(args.directory / paths.RESULTS)
    if not store.folder.is_dir():
        raise UserError(
            f"{store.root} holds no stored work. Name the study's folder with --directory."
        )
    with writing(store.root):
        if args.free:
            claim(store.folder)
        space = Space(store)
        if args.free:
            space.free()
    lines = [("The current study", space.current), ("Earlier work", space.earlier.total())]
    lines += [(f"  {owner}", size) for owner, size in space.earlier.most_common(_SHOWN)]
    print(aligned([(name, f"{size / 1e6:,.1f} MB") for name, size in lines]))
    if space.earlier:
        print("The earlier work is deleted." if args.free else "--free deletes the earlier work.")
    return 0
