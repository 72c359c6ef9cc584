"""From sources to ads, in two steps: cheap rows in one process, and their cleaning in any other."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from os import PathLike

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.columns import ColumnError, Columns, choose_columns
from jobsift.files.documents import Document
from jobsift.files.entries import Entry, Record, failure, until_failure
from jobsift.files.formats import binary_format, text_format
from jobsift.files.json_files import read_json
from jobsift.files.limits import MAX_DOCUMENT, MB
from jobsift.files.rows import Row
from jobsift.files.sources import Notify, Source, find_sources
from jobsift.files.streams import Content, open_content
from jobsift.files.tables import open_workbook, read_csv, read_parquet
from jobsift.files.wrappers import has_prose

# Columns are chosen on this many records with prose, looked for among at most that many records or characters.
_SAMPLE, _SEARCH, _SEARCH_SIZE = 200, 5000, 16 * MB
_EXTRACTION_SIZE = 30_000  # extracting a page or PDF takes as long as analysing this many characters
_MAX_NOTES = 30


def read_rows(
    sources: Sequence[Source],
    text: Sequence[str] | None = None,
    id: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[Row]:
    """One row for each ad, bad row and unreadable file. Rows can be pickled, and are the same on every run.

    Only a lone source in which no text column is found raises an error: the user then has an option to add.
    """
    if encoding:
        try:
            "a".encode(encoding)
        except LookupError:
            raise InputError(f"--encoding must be a name such as cp1252 or utf-16-le, got {encoding!r}") from None
    reader = _Reader(text, id, encoding, notify, several=len(sources) > 1)
    for source in sources:
        try:
            with open_content(source) as content:
                yield from reader.rows(content)
        except Exception as error:
            if isinstance(error, BrokenPipeError):  # from `notify`, not from the file
                raise
            if isinstance(error, ColumnError) and len(sources) == 1:
                raise ColumnError(f"{source.name}: {error}") from None
            yield Row(source.name, source.name, Ad(error=str(failure(error))))
        source.position = source.size


def read_ads(
    inputs: Iterable[str | PathLike[str]],
    text: Sequence[str] | None = None,
    id: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[Ad]:
    """The ads in files, folders and globs, not yet analysed. One that cannot be read has an `error`."""
    return (row.to_ad() for row in read_rows(find_sources(inputs, notify=notify), text, id, encoding, notify))


def read_upload(
    name: str,
    data: bytes,
    text: Sequence[str] | None = None,
    id: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[Ad]:
    """The ads in a file that is in memory. Its name only tells the format."""
    return (row.to_ad() for row in read_rows([Source(name, data=data)], text, id, encoding, notify))


@dataclass
class _Table:
    columns: Columns
    entries: Iterator[Entry]


@dataclass
class _Reader:
    text: Sequence[str] | None
    id: str | None
    encoding: str | None
    notify: Notify | None
    several: bool
    notes: int = 0
    told: set[str] = field(default_factory=set)

    def rows(self, content: Content) -> Iterator[Row]:
        name = content.source.name
        if not content.head and not content.stream.read(1):  # a cut-off archive raises here
            raise InputError("the file is empty")
        kind = binary_format(name, content.head) or text_format(name, content.head_text(self.encoding))
        if kind == "xlsx":
            return self._workbook(content)
        if kind == "parquet":
            return self._table(name, read_parquet(content))
        if kind == "csv":
            return self._table(name, read_csv(content, self.encoding))
        if kind in ("json", "jsonl"):
            return self._table(name, read_json(content, self.encoding, lines=kind == "jsonl"))
        if kind == "xml":
            from jobsift.files.xml_feeds import read_xml

            return self._table(name, read_xml(content.text(self.encoding) if self.encoding else content.stream))
        return self._document(content, kind)

    def _document(self, content: Content, kind: str) -> Iterator[Row]:
        name = content.source.name
        is_text = kind in ("text", "markdown")
        if is_text:
            content.check_text(self.encoding)
        data = content.read(MAX_DOCUMENT)
        encoding = content.encoding(self.encoding) if is_text or (self.encoding and kind == "html") else None
        if kind == "html" and data.count(b"JobPosting") > 1:  # perhaps several ads, which need a row each
            from jobsift.files.pages import read_page

            ads = read_page(data, encoding)
            for number, ad in enumerate(ads, 1):
                yield Row(f"{name}#{number}" if len(ads) > 1 else name, name, ad, len(ad.text or ""))
        else:
            size = len(data) + (0 if is_text else _EXTRACTION_SIZE)
            yield Row(name, name, Document(kind, data, encoding), size, may_crash=kind == "pdf" and self.several)

    def _workbook(self, content: Content) -> Iterator[Row]:
        """Every sheet that has ads. Others tend to hold notes or look-up tables."""
        name = content.source.name
        tables: dict[str, _Table] = {}
        skipped: dict[str, InputError] = {}
        with open_workbook(content) as sheets:
            for sheet, entries in sheets.items():
                try:
                    tables[sheet] = self._choose(entries)
                except InputError as error:
                    skipped[sheet] = error
            if not tables:
                raise max(skipped.values(), key=lambda error: isinstance(error, ColumnError))
            named = {sheet for sheet, table in tables.items() if any(map(names.names_text, table.columns.text))}
            numbers = count(1)
            for sheet, table in tables.items():
                if self.text or sheet in named or not named or len(table.columns.judged or ()) > 2:
                    yield from self._rows(name, table, numbers)
                else:
                    skipped[sheet] = InputError("it looks like notes; if it has ads, name their column with --text")
        for sheet, cause in skipped.items():
            self._tell(name, f"skipped sheet {sheet}: {cause}")

    def _table(self, name: str, entries: Iterator[Entry]) -> Iterator[Row]:
        return self._rows(name, self._choose(entries), count(1))

    def _choose(self, entries: Iterator[Entry]) -> _Table:
        entries = until_failure(entries)
        first, sample = _sample(entries)
        if not first:
            raise InputError("found no records")
        columns = choose_columns(sample, self.text, self.id) if sample else Columns((("text",),), judged=frozenset())
        return _Table(columns, chain(first, entries))

    def _rows(self, name: str, table: _Table, numbers: Iterator[int]) -> Iterator[Row]:
        if table.columns.note:
            self._tell(name, table.columns.note)
        for entry, number in zip(table.entries, numbers, strict=False):
            place = f"{name}, {entry.place}" if entry.place else name
            yield Row(f"{name}#{number}", place, (entry, table.columns), _size(entry.content))

    def _tell(self, name: str, note: str) -> None:
        """A folder may have a million files that are all alike. After the first few, only what is new is said."""
        self.notes += 1
        if self.notify and (self.notes <= _MAX_NOTES or note not in self.told) and len(self.told) < 2 * _MAX_NOTES:
            self.told.add(note)
            self.notify(f"{name}: {note}")


def _sample(entries: Iterator[Entry]) -> tuple[list[Entry], list[Record]]:
    """The first entries, and records to choose columns on: those with prose, if there are any."""
    first: list[Entry] = []
    prose: list[Record] = []
    others: list[Record] = []
    size = 0
    for entry in entries:
        first.append(entry)
        size += _size(entry.content)
        with suppress(InputError):
            record = entry.record()
            (prose if has_prose(record) else others).append(record)
        if len(prose) >= _SAMPLE or len(first) >= _SEARCH or size >= _SEARCH_SIZE:
            break
    return first, prose + others[:_SAMPLE]


def _size(content: object) -> int:
    if isinstance(content, dict):
        return sum(len(value) if type(value) is str else _size(value) for value in content.values())
    if isinstance(content, list):
        return sum(map(_size, content))
    return len(content) if isinstance(content, str | bytes) else 8
