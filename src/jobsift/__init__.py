"""Turn German and English job ads into sections, skills and facts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jobsift.ad import Ad, Fact, Section, Skill
    from jobsift.analyzer import Analyzer, analyze
    from jobsift.answers import find, report, skill_matrix, top
    from jobsift.corpus import analyze_files, analyze_frame, analyze_spark
    from jobsift.errors import JobsiftError

__all__ = [
    "Ad",
    "Analyzer",
    "Fact",
    "JobsiftError",
    "Section",
    "Skill",
    "analyze",
    "analyze_files",
    "analyze_frame",
    "analyze_spark",
    "find",
    "report",
    "skill_matrix",
    "top",
]

# Each name is imported on first use, so that a short command does not pay for libraries it never calls.
_HOMES = {
    "Ad": "ad",
    "Fact": "ad",
    "Section": "ad",
    "Skill": "ad",
    "Analyzer": "analyzer",
    "analyze": "analyzer",
    "JobsiftError": "errors",
    "analyze_files": "corpus",
    "analyze_frame": "corpus",
    "analyze_spark": "corpus",
    "top": "answers",
    "find": "answers",
    "report": "answers",
    "skill_matrix": "answers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jobsift' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"jobsift.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
