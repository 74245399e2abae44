"""The study's config keys as flags. Their help, defaults and checks are the config model's."""

import argparse
from collections.abc import Iterable
from typing import Any, get_origin

from synthtrial.cli.dataset_options import comma_list
from synthtrial.config.design import Design, default_text
from synthtrial.config.loading import validate


def add_design_flags(
    parser: argparse._ActionsContainer, keys: Iterable[str] = Design.model_fields
) -> None:
    for key in keys:
        field = Design.model_fields[key]
        options: dict[str, Any] = {"metavar": "VALUE"}
        if get_origin(field.annotation) is tuple:
            options = {"metavar": "LIST", "type": comma_list}
        summary = f"{field.description} Default: {default_text(key)}.".replace("%", "%%")
        parser.add_argument(
            f"--{key.replace('_', '-')}", dest=f"design_{key}", help=summary, **options
        )


def design_keys(args: argparse.Namespace) -> dict[str, Any]:
    """The keys that were given as flags, as text."""
    given = {key: getattr(args, f"design_{key}", None) for key in Design.model_fields}
    return {key: value for key, value in given.items() if value is not None}


def checked_design(args: argparse.Namespace, **keys: Any) -> Design:
    return validate(Design, design_keys(args) | keys, args.command)
