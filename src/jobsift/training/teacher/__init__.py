"""Tunes a transformer as a slow and accurate tagger, for the fast one to learn from."""
