"""How like real rows the generated rows are. Holdout rows show what real rows would score."""
