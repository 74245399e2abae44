"""Measure how well the units of a table are found, and at what cost."""
