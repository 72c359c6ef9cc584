"""From rows to results, in input order: the part that files, pipes and data frames share."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Protocol, cast

from jobsift import files
from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import Chunk, Row, make_chunks, to_ads
from jobsift.corpus.pool import Pool
from jobsift.errors import JobsiftError

Inputs = str | PathLike[str] | Iterable[str | PathLike[str]]
TextColumns = str | int | Sequence[str | int] | None


class Observer(Protocol):
    """Follows a run."""

    def note(self, message: str) -> None:
        """Something the user should know, such as the column that the text was taken from."""

    def update(self, count: int, share: float | None) -> None:
        """The number of ads done, and their share of the input if that is known."""


class Unobserved:
    """With no observer, the notes go to the log."""

    def note(self, message: str) -> None:
        logging.getLogger("jobsift").info(message)

    def update(self, count: int, share: float | None) -> None:
        pass


def iter_results(
    inputs: Inputs,
    *,
    analyzer: Analyzer | None = None,
    text: TextColumns = None,
    id: str | None = None,
    encoding: str | None = None,
    duplicates: bool = False,
    jobs: int | None = None,
    observer: Observer | None = None,
) -> Iterator[Ad]:
    """Analyse the ads in files, and yield the results in input order. The arguments are those of `analyze_files`."""
    observer = observer or Unobserved()
    chunks = read_chunks(files.find_sources(as_list(inputs), notify=observer.note), text, id, encoding, observer)
    count = 0
    with Pool(analyzer or Analyzer(), jobs) as pool:
        for chunk, ads in pool.map(analyze_rows, with_duplicates(chunks, pool, duplicates)):
            count += len(ads)
            observer.update(count, chunk.share)
            yield from ads


def as_list(inputs: Inputs) -> list[str | PathLike[str]]:
    return [inputs] if isinstance(inputs, str | PathLike) else list(inputs)


def column_names(text: TextColumns) -> list[str] | None:
    """As strings: a frame without a header has numbers for names."""
    if text is None or text == "":
        return None
    return [str(name) for name in ([text] if isinstance(text, str | int) else text)] or None


def read_chunks(
    sources: Sequence[files.Source], text: TextColumns, id: str | None, encoding: str | None, observer: Observer
) -> Iterator[Chunk]:
    total = sum(source.size for source in sources)
    checksum = finished = finished_bytes = 0
    for chunk in make_chunks(files.read_rows(sources, column_names(text), id, encoding, observer.note)):
        for row in cast(list[files.Row], chunk.rows):
            checksum = row.checksum(checksum)
        # Sources are read in turn, so each of a million files is looked at once, and not for every chunk.
        while finished < len(sources) - 1 and sources[finished].position >= sources[finished].size:
            finished_bytes += sources[finished].size
            finished += 1
        share = min((finished_bytes + sources[finished].position) / total, 1) if total else None
        yield Chunk(chunk.rows, share, checksum)


def with_duplicates(chunks: Iterator[Chunk], pool: Pool, wanted: bool) -> Iterator[Chunk]:
    if not wanted:
        return chunks
    from jobsift.corpus.duplicates import mark_duplicates

    return mark_duplicates(chunks, pool)


def analyze_rows(analyzer: Analyzer, rows: Sequence[Row | Ad]) -> list[Ad]:
    """One result for each row. A fault that one ad brings out becomes its error, and does not end a long run."""
    ads = to_ads(rows)
    try:
        return list(analyzer.pipe(ads))
    except (JobsiftError, MemoryError, OSError):
        raise
    except Exception as error:
        if len(ads) > 1:
            return [result for ad in ads for result in analyze_rows(analyzer, [ad])]
        failed = Ad(id=ads[0].id, text=ads[0].text, meta=ads[0].meta, error=f"a fault in jobsift: {error!r}")
        return [analyzer(failed)]
