"""Fits the weights and the prior that `jobsift link` ranks ESCO's skills by."""
