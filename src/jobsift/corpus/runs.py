"""Files to a file: what `jobsift analyze` does."""

import os
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from os import PathLike
from pathlib import Path
from stat import S_ISREG
from typing import IO, Literal

from msgspec.structs import replace

from jobsift import files
from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import Chunk, Row
from jobsift.corpus.pool import Pool, Task
from jobsift.corpus.resume import open_partial, partial_folder
from jobsift.corpus.stream import (
    Inputs,
    Observer,
    TextColumns,
    Unobserved,
    analyze_rows,
    as_list,
    column_names,
    read_chunks,
    with_duplicates,
)
from jobsift.corpus.summary import Summary
from jobsift.errors import InputError, JobsiftError
from jobsift.meaning.values import summarize

Encode = Task[tuple[bytes, Summary]]


def analyze_files(
    inputs: Inputs,
    output: str | PathLike[str] | None,
    *,
    analyzer: Analyzer | None = None,
    text: TextColumns = None,
    id: str | None = None,
    encoding: str | None = None,
    no_text: bool = False,
    rows: Literal["ad", "skill"] = "ad",
    semicolons: bool = False,
    duplicates: bool = False,
    jobs: int | None = None,
    observer: Observer | None = None,
) -> Summary:
    """Analyse the ads in files, and write one record for each, in input order.

    The output appears only when it is complete. If a run is broken off, the same call resumes it.

    Args:
        inputs: Files, folders or globs; "-" is standard input.
        output: A JSON Lines, Parquet or CSV file, by its suffix. None writes JSON Lines to standard output.
        analyzer: In place of the default one.
        text: The column or columns that hold the ad. By default they are found, if that is clear.
        id: The column that holds the ad's id.
        encoding: That of the input files, if it is not UTF-8.
        no_text: Leave the ad's text out of the output.
        rows: Whether a row of CSV output is an ad or a skill.
        semicolons: Write CSV as German Excel expects it.
        duplicates: Set `duplicate_of` on each ad that repeats an earlier one.
        jobs: The most worker processes to start. By default one for each core; a small input needs none.
        observer: Is told the progress, and which columns were taken.
    """
    path = None if output is None else Path(output)
    observer = observer or Unobserved()
    special = path is not None and path.exists() and not (path.is_file() or path.is_dir())
    writer = files.Writer(None if special else path, not no_text, rows, semicolons, summarize)
    sources = files.find_sources(as_list(inputs), None if special else path, observer.note)
    analyzer = analyzer or Analyzer()
    if path is None:
        _protect_from_redirection(sources)
    else:
        _protect_taxonomy(analyzer, path)
    chunks = read_chunks(sources, text, id, encoding, observer)
    encode = partial(_encode, writer)
    with Pool(analyzer, jobs) as pool:
        if path is None:
            return _to_stream(sys.stdout.buffer, with_duplicates(chunks, pool, duplicates), pool, encode, observer)
        if special:  # a device or a named pipe is written to, never replaced
            with path.open("wb") as stream:
                return _to_stream(stream, with_duplicates(chunks, pool, duplicates), pool, encode, observer)
        options = {"text": column_names(text), "id": id, "encoding": encoding, "no-text": no_text, "rows": rows}
        options |= {"semicolons": semicolons, "duplicates": duplicates, "language": analyzer.language}
        try:
            with open_partial(path, _fingerprint(sources, analyzer, options)) as work:
                if resumed := work.done.summary.ads:
                    observer.note(f"Resuming after {resumed:,} ads.")
                chunks = work.remaining(with_duplicates(chunks, pool, duplicates))
                for chunk, (part, summary) in pool.map(encode, chunks):
                    work.add(chunk, part, summary)
                    observer.update(work.done.summary.ads, chunk.share)
                total = work.done.summary
                if total.analysed or not path.exists():
                    work.finish(writer)
                    return replace(total, resumed=resumed)
        except (OSError, sqlite3.Error) as error:
            raise JobsiftError(f"cannot write {path}: {_reason(error)}.{how_to_resume(path)}") from error
    # A forgotten option must not cost the results of an earlier run.
    causes = "".join(f": {cause}" for _, cause in total.first_errors[:1])
    raise InputError(f"no ad could be analysed, so {path} is left as it was{causes}")


def how_to_resume(output: Path) -> str:
    """The sentence to add to the message of a run that has stopped, if it has left work behind."""
    folder = partial_folder(output)
    return f" The work so far is in {folder}, and the same command resumes it." if folder.is_dir() else ""


def _encode(writer: files.Writer, analyzer: Analyzer, rows: Sequence[Row | Ad]) -> tuple[bytes, Summary]:
    ads = analyze_rows(analyzer, rows)
    return writer.encode(ads), Summary.of(ads)


def _to_stream(stream: IO[bytes], chunks: Iterator[Chunk], pool: Pool, encode: Encode, observer: Observer) -> Summary:
    total = Summary()
    for chunk, (part, summary) in pool.map(encode, chunks):
        try:
            stream.write(part)
            stream.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise JobsiftError(f"cannot write the results: {_reason(error)}") from error
        total += summary
        observer.update(total.ads, chunk.share)
    return total


def _fingerprint(sources: Sequence[files.Source], analyzer: Analyzer, options: Mapping[str, object]) -> dict[str, str]:
    """All that the output depends on. The number of jobs is no part of it."""
    from importlib.metadata import version

    inputs = sha256()
    for source in sources:
        changed = None
        with suppress(OSError):  # an unreadable file gets its error record later
            changed = source.path.stat().st_mtime_ns if source.path and source.path.is_file() else None
        inputs.update(ascii((source.name, source.size, changed)).encode("ascii"))
    return {
        "inputs": inputs.hexdigest(),
        "the model": analyzer.name,
        "jobsift version": version("jobsift"),
        **{f"--{name}": ascii(value) for name, value in options.items()},
    }


def _protect_taxonomy(analyzer: Analyzer, output: Path) -> None:
    """It is an input too, and may be a folder of CSV files."""
    taxonomy = analyzer.options["taxonomy"]
    if taxonomy and output.is_file() and output.resolve().is_relative_to(Path(taxonomy).resolve()):
        raise InputError(f"the output {output} would overwrite the taxonomy: choose another name")


def _protect_from_redirection(sources: Sequence[files.Source]) -> None:
    """`ads.jsonl >> ads.jsonl` would go on reading its own results."""
    if target := _file_status(sys.stdout):
        for source in sources:
            if (status := _file_status(source.path or sys.stdin)) and os.path.samestat(status, target):
                raise InputError(f"{source.name} is both an input and the output: write the results somewhere else")


def _file_status(file: Path | IO[str]) -> os.stat_result | None:
    """None for anything but a regular file."""
    with suppress(OSError, ValueError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        return status if S_ISREG(status.st_mode) else None
    return None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
