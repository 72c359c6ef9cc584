"""Turn German and English job ads into sections, skills and facts."""

from typing import TYPE_CHECKING

from jobsift.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
