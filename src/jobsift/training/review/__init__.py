"""Choosing ads for correction, and the way to Label Studio and back. Nothing here needs torch."""

from jobsift.training.review.choose import draw, least_sure, random_sample
from jobsift.training.review.corrections import read_corrections
from jobsift.training.review.tasks import write_tasks

__all__ = ["draw", "least_sure", "random_sample", "read_corrections", "write_tasks"]
