"""Keeping scores current: what changed, which lists to rank again, and whether a new model is better."""
