"""How often the answers are wrong, and what following the recommendation costs."""
