"""CSV, Excel and Parquet."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from jobsift.errors import InputError, needs_extra
from jobsift.files import names
from jobsift.files.entries import Entry
from jobsift.files.limits import MAX_IN_MEMORY, MAX_ROW, TOO_LONG
from jobsift.files.streams import Content, check_decoded, check_zip, lines_of

Cells = Sequence[Any]
Dialect = dict[str, Any]
_ROWS_ABOVE_HEADER = 30
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*[\r\n]', re.IGNORECASE)  # Excel's own convention
_STRAY_QUOTE = "a quote is not closed, or not doubled inside a cell; skipped to the next complete row"
_ONE_COLUMN = {"delimiter": "\x1f"}


def read_csv(content: Content, encoding: str | None) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines = lines_of(content.text(encoding))
    return _entries(_csv_rows(lines, _dialect(content.head_text(encoding))), "line")


def read_workbook(content: Content) -> Iterator[tuple[str, Iterator[Entry]]]:
    """Each sheet's name and entries."""
    with needs_extra("documents", "Reading Excel files"):
        from openpyxl import load_workbook

    file = content.seekable()
    check_zip(file, MAX_IN_MEMORY)
    with (
        file.open("rb") if isinstance(file, Path) else file as stream,
        closing(load_workbook(stream, read_only=True, data_only=True)) as workbook,
    ):
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs declare a size that would cut rows off
            rows = ((number, list(map(_cell_value, row))) for number, row in enumerate(sheet.iter_rows(), 1))
            yield sheet.title, _entries(rows, "row")


def read_parquet(content: Content) -> Iterator[Entry]:
    import polars as pl

    table = pl.scan_parquet(content.seekable(), glob=False, low_memory=True)
    total = table.select(pl.len()).collect().item()
    number = 0
    for batch in table.collect_batches(chunk_size=500):
        for number, record in enumerate(batch.iter_rows(named=True), number + 1):  # noqa: B020
            yield Entry(f"row {number}", record)
        content.source.position = content.source.size * number // max(total, 1)


def _cell_value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return re.sub("_x(00[01][0-9A-Fa-f])_", lambda escape: chr(int(escape[1], 16)), value)  # "_x000D_" is CR
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # an id or postcode, as the sheet shows it
    return value


def _dialect(head: str) -> Dialect:
    """The way of splitting under which most rows are as wide as the header. csv.Sniffer fails on long texts."""
    if declared := _SEPARATOR_LINE.match(head):
        return {"delimiter": declared[1]}
    habits: list[Dialect] = [{}]
    if '\\"' in head:
        habits.append({"escapechar": "\\"})  # Spark and MySQL
    if re.search('[,;] +"', head):
        habits.append({"skipinitialspace": True})
    dialects = [{"delimiter": delimiter, **habit} for delimiter in ",;\t|" if delimiter in head for habit in habits]
    return max([_ONE_COLUMN, *dialects], key=lambda dialect: _fit(head, dialect))


def _fit(head: str, dialect: Dialect) -> tuple[float, float, int, int]:
    """How well this reads the head: by known names, rows that fit, lines without a stray quote, and columns."""
    rows = list(filter(_filled, islice(csv.reader(io.StringIO(head, newline=""), **dialect), 200)))
    if not rows:
        return 0, 0, 0, 0
    start = _header_index(rows)
    body = rows[start or 0 :]
    known = 0 if start is None else _known_names(body[0])
    if dialect is _ONE_COLUMN:
        return (1.5 if start == 0 and known else 0), 0.6, 0, 1
    if len(body[0]) == 1:
        return 0, 0, 0, 0
    strict = csv.reader(io.StringIO(head, newline=""), strict=True, **dialect)
    with suppress(csv.Error):
        deque(strict, maxlen=0)
    return min(known, 2), sum(len(cells) == len(body[0]) for cells in body) / len(body), strict.line_num, len(body[0])


def _csv_rows(lines: Iterator[str | None], dialect: Dialect) -> Iterator[tuple[int, Cells | InputError]]:
    """Each row with the number of its first line. The rows that an unclosed quote swallowed are read again."""
    taken: list[str | None] = []
    again: deque[str | None] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, "")) != "":
            taken.append(line)
            if line is None:
                raise csv.Error("field limit")
            yield line

    number, width, lost = 1, 0, False
    widths: Counter[int] = Counter()
    reader = csv.reader(feed(), strict=True, **dialect)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            width = max(widths, key=widths.__getitem__, default=0)
            unquoted = (taken[0] or "").rstrip("\r\n").split("\t")
            if dialect["delimiter"] == "\t" and len(unquoted) == width > 1:
                yield number, unquoted  # in TSV, a quote is often just a character
            else:
                yield number, InputError(TOO_LONG if "field limit" in str(error) else _STRAY_QUOTE)
                lost = True
            again.extendleft(reversed(taken[1:]))
            reader = csv.reader(feed(), strict=True, **dialect)
            number += 1
            continue
        lost = lost and width > 1 and len(cells) != width  # the further lines of a broken row are not rows
        if not lost:
            widths[len(cells)] += len(cells) > 1
            yield number, cells
        number += len(taken)


def _entries(rows: Iterator[tuple[int, Cells | InputError]], unit: str) -> Iterator[Entry]:
    """Find the header, and make a record of each row below it that is not empty."""
    rows = (row for row in rows if isinstance(row[1], InputError) or _filled(row[1]))
    first = list(islice(rows, _ROWS_ABOVE_HEADER))
    good = [(index, cells) for index, (_, cells) in enumerate(first) if not isinstance(cells, InputError)]
    found = _header_index([cells for _, cells in good])
    start, titles = (-1, ()) if found is None else good[found]
    # In a sheet, rows end with their last value, so a column may have values but no title.
    width = len(titles) if titles and unit == "line" else max((len(cells) for _, cells in good), default=0)
    header = _column_names(titles, width)
    for number, cells in chain(first[start + 1 :], rows):
        place = f"{unit} {number}"
        try:
            if isinstance(cells, InputError):
                raise cells
            if len(cells) > len(header) and _filled(cells[len(header) :]):
                if unit == "line":
                    raise InputError(f"the row has {len(cells)} cells, and the header {width}: is a text not quoted?")
                header = _column_names(titles, len(cells))
            if not _repeats(cells, titles):
                record = dict(zip_longest(header, cells[: len(header)]))
                if unit == "line":
                    check_decoded("".join(cells))
                yield Entry(place, record)
        except InputError as error:
            yield Entry(place, error)


def _repeats(cells: Cells, titles: Cells) -> bool:
    """Whether this is the header again, as in files that were joined."""
    return bool(titles) and cells[1:] == titles[1:] and str(cells[0]).strip('\ufeff"') == str(titles[0])


def _header_index(rows: Sequence[Cells]) -> int | None:
    """The row that best names the columns, below any title and notes. None if the ads begin at once."""
    candidates = []
    widest = max(map(_filled, rows[:_ROWS_ABOVE_HEADER]), default=0)
    for index, cells in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        filled, known = _filled(cells), _known_names(cells)
        words = max(len(str(cell).split()) for cell in cells)
        if (filled > 1 or widest == 1 or known) and (known or words <= 6):
            # Pandas leaves the title of its index empty.
            candidates.append((known, filled + (cells[0] in ("", None)), -index))
        elif filled > 1 and (words > 20 or candidates) and filled >= widest - 1:
            break  # an ad
    if not candidates:
        return None
    known, _, index = max(candidates)
    return -index if known or widest > 1 or index == 0 else None


def _known_names(cells: Cells) -> int:
    short = (cell for cell in cells if isinstance(cell, str) and len(cell) < 40 and not re.search("[,;\t|]", cell))
    return sum(names.plain(cell) in names.KNOWN or (names.names_text(cell) and " " not in cell) for cell in short)


def _filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell is not None and cell != "" and not (type(cell) is str and cell.isspace()))


def _column_names(titles: Cells, width: int) -> list[str]:
    """A name of its own for every column, so that no value hides another."""
    header: dict[str, None] = {}
    for number, title in zip_longest(range(1, width + 1), titles[:width]):
        name = ("" if title is None else check_decoded(str(title)).strip()) or f"column_{number}"
        header[f"{name}_{number}" if name in header else name] = None
    return list(header)
