"""One reader a file format. Each gives a Table, and decides nothing about leaks or classes."""
