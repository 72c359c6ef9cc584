"""One name for a skill or benefit, across spellings and languages."""

from jobsift.meaning.names.namer import Name, Namer
from jobsift.meaning.names.vocabulary import Concept, concepts

__all__ = ["Concept", "Name", "Namer", "concepts"]
