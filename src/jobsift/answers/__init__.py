"""Counts, search and the report."""
