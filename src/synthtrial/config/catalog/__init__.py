"""One record for each built-in thing: its name, where its code is, and its traits.

Code asks a record for a trait, and never tests a name. A record names its code as text, in the form
`module:Name`, so that planning a study imports no numerical library.
"""
