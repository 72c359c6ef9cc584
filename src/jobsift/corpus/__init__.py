"""Many ads: processes, resuming, duplicates, data frames and Spark."""

from typing import TYPE_CHECKING

from jobsift.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _HOMES)
