"""Counts, search and the report."""

from jobsift.answers.matrix import skill_matrix
from jobsift.answers.ranking import top
from jobsift.answers.reporting import report
from jobsift.answers.search import Findings, find

__all__ = ["Findings", "find", "report", "skill_matrix", "top"]
