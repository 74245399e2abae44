"""A dataset's config keys as flags. Their names, kinds and help are the config model's."""

import argparse
import re
from collections.abc import Collection
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from synthtrial.config.dataset_keys import DatasetConfig, Flag

_FLAGS = {
    key: next((mark for mark in field.metadata if isinstance(mark, Flag)), Flag())
    for key, field in DatasetConfig.model_fields.items()
    if not field.is_required()
}


def add_dataset_options(parser: argparse.ArgumentParser) -> None:
    summary = "A column is a name, or a position from 1. Separate several with commas."
    _add_flags(parser.add_argument_group("columns and splits", summary), "columns")
    _add_flags(add_reading_options(parser), "source")


def add_reading_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    reading = parser.add_argument_group("reading", "Needed only where a file is ambiguous.")
    _add_flags(reading, "reading")
    return reading


def dataset_keys(args: argparse.Namespace) -> dict[str, Any]:
    """The dataset keys that were given as flags."""
    return _given(args, _FLAGS)


def reading_keys(args: argparse.Namespace) -> dict[str, Any]:
    """The keys for `read_frame` that were given as flags."""
    return _given(args, [key for key, flag in _FLAGS.items() if flag.section == "reading"])


def comma_list(text: str) -> list[str]:
    """Split at commas. As in a CSV file, double quotes protect a name that holds one."""
    import csv

    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def _given(args: argparse.Namespace, keys: Collection[str]) -> dict[str, Any]:
    return {key: getattr(args, key) for key in keys if getattr(args, key) is not None}


def _add_flags(group: argparse._ArgumentGroup, section: str) -> None:
    for key, flag in _FLAGS.items():
        if flag.section != section:
            continue
        field = DatasetConfig.model_fields[key]
        options = _options(field.annotation, flag.metavar)
        summary = str(field.description).replace("%", "%%")
        summary += " One of: %(choices)s" * ("choices" in options)
        group.add_argument(
            f"--{flag.name or key.replace('_', '-')}", dest=key, help=summary, **options
        )


def _options(annotation: Any, metavar: str) -> dict[str, Any]:
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    first, *others = (kind for kind in kinds if kind is not NoneType)
    if first is bool and not others:
        return {"action": argparse.BooleanOptionalAction}
    by_kind: dict[Any, dict[str, Any]] = {
        bool: {"type": _truth_or_number},
        tuple: {"action": "extend", "type": comma_list},
        dict: {"action": _Pairs},
        Literal: {"choices": get_args(first)},
    }
    return {"metavar": metavar} | by_kind.get(get_origin(first) or first, {})


def _truth_or_number(text: str) -> bool | int:
    answers = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    if text.lower() in answers:
        return answers[text.lower()]
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a number counted from 1, or false")
    return int(text)


class _Pairs(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        pairs = dict(getattr(namespace, self.dest) or {})
        for pair in comma_list(values):
            # The sign in a class such as "<=50K" parts nothing, unless there is no other.
            sides = re.split(r"(?<![<>])=", pair)
            sides = sides if len(sides) == 2 else pair.split("=")
            if len(sides) != 2:
                raise argparse.ArgumentError(self, f'give {self.metavar}, not "{pair}"')
            pairs[sides[0].strip()] = sides[1].strip()
        setattr(namespace, self.dest, pairs)
