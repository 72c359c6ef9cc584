"""Tokens, sentences and languages."""
