"""Open the tables of a results folder, whichever released version wrote them."""

from synthtrial.results.table_files import read_provenance, read_table

__all__ = ["read_provenance", "read_table"]
