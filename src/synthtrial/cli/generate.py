"""`synthtrial generate`: fit a generator on all the rows of a dataset, and write its table."""

import argparse
from pathlib import Path

from synthtrial.base.errors import UserError, suggest
from synthtrial.base.files import read_json
from synthtrial.base.wording import counted, listing, wrapped
from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.config.components import GeneratorConfig
from synthtrial.config.design import Design, StudyConfig
from synthtrial.config.finding import Finder
from synthtrial.config.loading import read_yaml, study_config, validate

_DEFAULT = "cart"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="FILE", help="a data file or other source, a config, or a results folder"
    )
    parser.add_argument(
        "--output", "-o", required=True, type=Path, help="the .csv or .parquet file to write"
    )
    parser.add_argument(
        "--generator",
        metavar="NAME",
        help=f"a built-in, sdv:NAME, file.py:Name or a name in the config (default: {_DEFAULT}, or "
        "the config's only one)",
    )
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument(
        "--rows", type=int, metavar="N", help="how many, in the real class mix (default: as many)"
    )
    amount.add_argument("--per-class", metavar="N", help="a number, auto, real or balance")
    parser.add_argument("--dataset", metavar="NAME", help="which of a config's datasets")
    parser.add_argument("--seed", type=int, metavar="N", help="default: the config's, or 0")
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    from synthtrial.datasets.load import load_dataset
    from synthtrial.results.final_table import in_source_columns, write_final, writer_for
    from synthtrial.study.final_rows import final_rows

    writer_for(args.output)
    config, files = _config(args)
    name = _one_of(list(config.datasets), args.dataset, "dataset")
    entry = _generator(config, files, args.generator)
    inputs = [path for own in config.datasets.values() for path in (own.source, own.holdout_source)]
    folders = [Path(), *(file.parent for file in files)]
    for path in (folder / given for given in inputs if given for folder in folders):
        if args.output.exists() and path.is_file() and args.output.samefile(path):
            raise UserError(f"{args.output} holds the real rows. Give another --output.")
    # Nothing is split, and a given holdout stays unseen.
    keys = config.datasets[name].model_copy(update={"independent": True, "holdout_source": None})
    dataset = load_dataset(name, keys)
    seed = config.seed if args.seed is None else args.seed
    made, notes = final_rows(dataset, entry, args.rows, args.per_class, seed)
    remarks = write_final(args.output, in_source_columns(dataset, keys, made))
    lines = [
        f"Wrote {counted(len(made.labels), 'generated row')} to {args.output}, from "
        f'"{entry.name}" fitted on {counted(len(dataset.labels), "real row")}.',
        *(f'Column "{column}" is not written: {why}.' for column, why in dataset.left_out.items()),
        *["Only the label and the columns in `features` are written."] * bool(keys.features),
        *dataset.notes,
        *(f"The generator {note}" for note in notes),
        *remarks,
    ]
    print("\n".join(map(wrapped, lines)))
    return 0


def _config(args: argparse.Namespace) -> tuple[StudyConfig, list[Path]]:
    keys = dataset_keys(args)
    stored = Path(args.source, "provenance.json").absolute()
    if not (args.dataset or stored.is_file()) and not args.source.lower().endswith(
        (".yaml", ".yml")
    ):
        given = {"datasets": {"data": {"source": args.source, **keys}}, "generators": [_DEFAULT]}
        return study_config(given), []
    if keys:
        raise UserError(f"with a config, set `{next(iter(keys))}` under its dataset there.")
    if stored.is_file():  # its paths start from the folder that holds the results
        return study_config(read_json(stored)["config"], [stored.parent]), [stored.parent]
    file = Path(args.source).absolute()
    return study_config(read_yaml(file), [file]), [file]


def _one_of(names: list[str], wanted: str | None, noun: str) -> str:
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or names[0]
    hint = suggest(wanted, names) if wanted else ""
    raise UserError(f"give --{noun} as one of the config's: {listing(names)}.{hint}")


def _generator(config: StudyConfig, files: list[Path], wanted: str | None) -> GeneratorConfig:
    entries = {entry.name: entry for entry in config.generators}
    if wanted is None or wanted in entries:
        return entries[_one_of(list(entries), wanted, "generator")]
    if (
        hint := ":" not in wanted
        and wanted not in GeneratorConfig.BUILT_IN
        and suggest(wanted, entries)
    ):
        raise UserError(f'there is no generator "{wanted}".{hint}')
    entry = validate(Design, {"generators": [wanted]}, "--generator").generators[0]
    return Finder([file.parent for file in files], absolute=False).component(entry)
