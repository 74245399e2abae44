"""The experiment that shows what reusing a holdout does."""
