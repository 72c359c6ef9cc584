"""Whatever the user has, results or raw ads, as one lazy frame of results."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import polars as pl

from jobsift import files
from jobsift.ad import Ad
from jobsift.corpus.stream import Observer, TextColumns, iter_results
from jobsift.errors import InputError
from jobsift.files.records import is_output
from jobsift.files.schema import SCHEMA, scan_results

FileName: TypeAlias = str | os.PathLike[str]
Ads: TypeAlias = FileName | Iterable[FileName] | Iterable[Ad] | pl.DataFrame | pl.LazyFrame

_LABELS = {"sections", "skills", "facts"}


@contextmanager
def open_results(
    ads: Ads, text: TextColumns = None, encoding: str | None = None, observer: Observer | None = None
) -> Iterator[pl.LazyFrame]:
    """A question reads the results several times, so whatever is not Parquet is kept as such while it is asked."""
    with TemporaryDirectory(prefix="jobsift-", ignore_cleanup_errors=True) as folder:
        try:
            results = _results(ads, text, encoding, observer)
            if not isinstance(results, pl.LazyFrame):
                spool = Path(folder, "results.parquet")
                files.Writer(spool).write(_named(results))
                results = scan_results(spool)
            yield results
        except pl.exceptions.ComputeError as error:
            raise InputError(f"the results cannot be read: {str(error).splitlines()[0]}") from error


def _results(
    ads: Any, text: TextColumns, encoding: str | None, observer: Observer | None
) -> pl.LazyFrame | Iterable[Ad]:
    if isinstance(ads, pl.LazyFrame) or hasattr(ads, "columns"):
        return _from_frame(ads, text)
    items: Iterator[Any] = iter([ads] if isinstance(ads, str | os.PathLike | Ad) else ads)
    first = next(items, None)
    if first is None:
        raise InputError("there are no ads")
    if isinstance(first, Ad):
        return chain([first], items)
    sources = files.find_sources([first, *items])
    paths = [source.path for source in sources if source.path and files.holds_results(source.path)]
    if not paths:
        if flat := next((source for source in sources if _is_flat(source.path)), None):
            raise InputError(f"{flat.name} is flat CSV, which lacks the spans: analyse to .parquet or .jsonl instead")
        return iter_results([source.path or "-" for source in sources], text=text, encoding=encoding, observer=observer)
    if len(paths) < len(sources):
        raw = next(source.name for source in sources if source.path not in paths)
        raise InputError(f"{paths[0]} holds results and {raw} does not: give results alone, or raw ads alone")
    if all(path.suffix.lower() == ".parquet" for path in paths):
        results = pl.concat([scan_results(path) for path in paths])
        if not results.select(pl.col("model").is_null().any()).collect().item():
            return results
    return chain.from_iterable(files.read_records(path, check=False) for path in paths)


def _is_flat(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".csv" and path.is_file() and is_output(path)


def _from_frame(frame: Any, text: TextColumns) -> pl.LazyFrame | Iterable[Ad]:
    from jobsift.corpus.frames import analyze_frame

    is_lazy = isinstance(frame, pl.LazyFrame)
    if not _LABELS.issubset(frame.collect_schema() if is_lazy else frame.columns):
        frame = analyze_frame(frame.collect() if is_lazy else frame, text)
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return map(Ad.from_dict, frame.astype(object).where(frame.notna(), None).to_dict("records"))
    present = frame.collect_schema()
    return frame.lazy().with_columns(pl.lit(None, SCHEMA[name]).alias(name) for name in SCHEMA if name not in present)


def _named(ads: Iterable[Ad]) -> Iterator[Ad]:
    """Labelled records have bare spans, and get their sections and names here."""
    interpreter = None
    for ad in ads:
        if ad.text and any(skill.name is None for skill in ad.skills or ()):
            from jobsift.meaning import Interpreter

            interpreter = interpreter or Interpreter()
            ad = Ad.from_dict(ad.to_dict())  # the caller's ad stays as it is
            ad.place_spans()
            interpreter([ad])
        yield ad


def check_output(ads: Ads, output: Path, suffixes: tuple[str, ...]) -> None:
    """Refuse an output of the wrong type, or one that is one of the inputs."""
    if output.suffix.lower() not in suffixes:
        raise InputError(f"the output must end in {' or '.join(suffixes)}, got {output.name!r}")
    names: Any = ads if isinstance(ads, list | tuple) else [ads]
    if output.exists() and all(isinstance(name, str | os.PathLike) for name in names):
        for source in files.find_sources(names):
            if source.path and source.path.samefile(output):
                raise InputError(f"{output} is an input, and would be overwritten")
