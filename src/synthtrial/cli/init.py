"""`synthtrial init`: write a starter config with every study key, its meaning and its default."""

import argparse
from pathlib import Path
from textwrap import fill
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.cli.run import named_sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="data files to list in it")
    parser.add_argument(
        "--output", "-o", type=Path, default=Path("study.yaml"), help="default: study.yaml"
    )
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    text = starter(named_sources(args.files or ["sklearn:iris"], dataset_keys(args)))
    try:
        with args.output.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UserError(f"{args.output}: {error.strerror}. Choose another --output.") from error
    print(f"Wrote {args.output}. Edit it, then: synthtrial run {args.output}")
    return 0


def starter(datasets: dict[str, Any]) -> str:
    import yaml

    from synthtrial.config.dataset_keys import DatasetConfig
    from synthtrial.config.design import Design, default_text

    def comment(text: str | None, indent: str = "# ") -> str:
        return fill(" ".join(str(text).split()), 100, initial_indent="# ", subsequent_indent=indent)

    lines = [
        "# A synthtrial study. Every key but `datasets` is optional, and shows its default.",
        "",
    ]
    lines += ["# A dataset's keys:"]
    lines += [
        comment(f"{k}: {f.description}", "#     ") for k, f in DatasetConfig.model_fields.items()
    ]
    lines += [yaml.safe_dump({"datasets": datasets}, sort_keys=False, allow_unicode=True)]
    for key, field in Design.model_fields.items():
        lines += [comment(field.description), f"{key}: {default_text(key)}", ""]
    return "\n".join(lines)
