"""Checks for users' own code."""

from synthtrial.api.generator_check import check_generator

__all__ = ["check_generator"]
