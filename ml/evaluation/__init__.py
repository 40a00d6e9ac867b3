"""Comparing models. The task owns the split and the metrics, and a model only predicts."""
