"""Find the units of a table: the sets of rows that must stay on one side of a split.

Only this choice looks at all rows. Its random draws have a fixed seed, so the units depend on the
table alone.
"""
