"""Scores of results against labelled ads."""
