"""Passages, and whether they bear an answer out. Nothing here calls a model."""
