"""Trains the fast tagger."""
