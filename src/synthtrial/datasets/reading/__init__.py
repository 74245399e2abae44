"""From a source to a table of typed cells."""
