"""`synthtrial judge`: judge and rank finished synthetic tables on one holdout."""

import argparse
import json
import sys
from pathlib import Path

from synthtrial.base.errors import UserError
from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.cli.design_flags import add_design_flags, checked_design
from synthtrial.config.design import JUDGE_KEYS, default_text
from synthtrial.config.naming import source_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TRAIN SYNTHETIC [SYNTHETIC ...] HOLDOUT [options]"
    parser.add_argument("train", metavar="TRAIN", help="the real rows that the generator was given")
    parser.add_argument(
        "others",
        nargs="+",
        metavar="SYNTHETIC ... HOLDOUT",
        help="the tables that were made from them, and last the real rows that no generator saw",
    )
    parser.add_argument(
        "--classifier",
        metavar="NAME",
        help=f"a built-in, module:Name or file.py:Name. Default: {default_text('classifiers')}.",
    )
    add_design_flags(parser, JUDGE_KEYS)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write an HTML report")
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.load import checked_config
    from synthtrial.holdout.given_tables import load_given
    from synthtrial.holdout.judging import fidelity_alone, judge
    from synthtrial.report.text import judgement

    if args.report and args.report.suffix.lower() != ".html":
        raise UserError(f"{args.report}: the report's name must end in .html.")
    design = checked_design(args, **({"classifiers": args.classifier} if args.classifier else {}))
    keys = dataset_keys(args)
    configs = [checked_config(source=source, **keys) for source in (args.train, *args.others)]
    given = load_given(configs, source_names(args.others[:-1] or args.others))
    if len(args.others) == 1:
        rows = [{"generator": n} | own.row() for n, own in fidelity_alone(given, design).items()]
        print(
            json.dumps({"fidelity": judgement.plain(rows)})
            if args.json
            else judgement.unjudged(rows)
        )
        return 0

    classifiers = {entry.name: entry for entry in design.classifiers}
    found = judge(given, design, classifiers, configs[0].positive)
    if args.json:
        print(json.dumps(judgement.as_data(found, given), indent=2))
    else:
        print(judgement.judgement_summary(found.tables, found.design))
    if args.report:
        from synthtrial.base.files import write_text, writing
        from synthtrial.report.page.judged import judged_page

        with writing(args.report.parent):
            write_text(args.report, judged_page(found))
        print(f"The report is {args.report}", file=sys.stderr)
    return int(any(leak.is_shown for leak in found.leaks.values()))
