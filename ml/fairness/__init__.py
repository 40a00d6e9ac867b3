"""Checking lists for differences between groups, and re-ranking them. No model learns from any of it."""
