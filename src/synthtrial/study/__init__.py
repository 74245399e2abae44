"""One dataset's study: its trials, and the tables that are made from them."""
