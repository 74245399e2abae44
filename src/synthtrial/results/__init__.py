"""How each stage's product is kept on disk between rules."""
