"""Scores of results against labelled ads."""

from jobsift.metrics.audit import SkillAudit, audit
from jobsift.metrics.bootstrap import Estimate
from jobsift.metrics.pairing import pair
from jobsift.metrics.tally import Tally, score

__all__ = ["Estimate", "SkillAudit", "Tally", "audit", "pair", "score"]
