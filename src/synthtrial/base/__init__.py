"""What every other folder builds on: errors, array types, limits, seeds, files and wording."""
