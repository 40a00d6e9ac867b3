"""Résumés and postings, each read into rows of the input tables."""
