"""Many ads: processes, resuming, duplicates, data frames and Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jobsift.corpus.frames import analyze_frame
    from jobsift.corpus.runs import analyze_files
    from jobsift.corpus.spark import analyze_spark
    from jobsift.corpus.stream import Observer, iter_results
    from jobsift.corpus.summary import Summary

__all__ = ["Observer", "Summary", "analyze_files", "analyze_frame", "analyze_spark", "iter_results"]

# Frames need Polars, which a run from file to file should not wait for.
_HOMES = {
    "Observer": "stream",
    "Summary": "summary",
    "analyze_files": "runs",
    "analyze_frame": "frames",
    "analyze_spark": "spark",
    "iter_results": "stream",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
