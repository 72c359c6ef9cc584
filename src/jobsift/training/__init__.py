"""Learning: the only package that imports torch."""
