"""Scores of results against labelled ads."""

from jobsift.metrics.tally import Tally, score

__all__ = ["Tally", "score"]
