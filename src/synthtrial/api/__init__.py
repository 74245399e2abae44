"""The Python functions that users call, and the objects that they get back."""
