"""Refuse input that is past the limits, before memory is spent on it."""

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.base.machine import memory_bytes

# The reader's own copy, the table, and the columns that are taken from it.
_BYTES_A_CELL = 3 * 8


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in [
        (rows, limits.ROWS, "rows"),
        (columns, limits.COLUMNS, "columns"),
        (rows * columns, limits.CELLS, "cells"),
    ]:
        if count > limit:
            raise UserError(f"has {count:,} {what}, and the limit is {limit:,}. Use fewer {what}.")
    needed = rows * columns * _BYTES_A_CELL
    if needed > limits.SMALL_BYTES and needed > (memory := memory_bytes()):
        raise UserError(
            f"{rows:,} rows of {columns:,} columns need {needed / 1e9:.1f} GB to load, and "
            f"this machine has {memory / 1e9:.1f} GB. Use fewer rows or columns."
        )


def check_bytes(unpacked: int, packed: int) -> None:
    if unpacked > limits.FILE_BYTES:
        raise UserError(
            f"is over the limit of {limits.FILE_BYTES / 1e9:g} GB. Use fewer rows or columns."
        )
    if unpacked > max(limits.SMALL_BYTES, limits.EXPANSION * packed):
        raise UserError(
            f"expands to over {limits.EXPANSION} times its size, which is the limit. "
            "If it really holds so much data, save it without compression."
        )
