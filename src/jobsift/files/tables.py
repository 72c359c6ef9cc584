"""CSV, Excel and Parquet."""

import csv
import io
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jobsift.errors import InputError
from jobsift.files.entries import Entry, failure
from jobsift.files.headers import Numbered, count_filled, header_index, known_names, table_entries
from jobsift.files.limits import MAX_IN_MEMORY, MAX_ROW, MB, TOO_LONG, check_expansion
from jobsift.files.streams import Content, check_zip, lines_of

if TYPE_CHECKING:
    import polars as pl

Dialect = dict[str, Any]
_BATCH, _SLICE = 500, 2000  # rows
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*[\r\n]', re.IGNORECASE)  # Excel's own convention
_STRAY_QUOTE = "a quote is not closed, or not doubled inside a cell; skipped to the next complete row"
_ONE_COLUMN = {"delimiter": "\x1f"}


def read_csv(content: Content, encoding: str | None) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines = lines_of(content.text(encoding))
    return table_entries(_csv_rows(lines, _dialect(content.head_text(encoding))), "line")


@contextmanager
def open_workbook(content: Content) -> Iterator[dict[str, Iterator[Entry]]]:
    """Each sheet's entries, by its name."""
    from openpyxl import load_workbook

    file = content.seekable()
    check_zip(file, MAX_IN_MEMORY)
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that we do not read
    with (
        file.open("rb") if isinstance(file, Path) else file as stream,
        closing(load_workbook(stream, read_only=True, data_only=True)) as workbook,
    ):
        yield {sheet.title: _sheet_entries(sheet) for sheet in workbook.worksheets}


def _sheet_entries(sheet: Any) -> Iterator[Entry]:
    sheet.reset_dimensions()  # some programs declare a size that would cut rows off
    rows = ((number, list(map(_cell_value, row))) for number, row in enumerate(sheet.iter_rows(), 1))
    return table_entries(rows, f"sheet {sheet.title}, row", ragged=True)


def read_parquet(content: Content) -> Iterator[Entry]:
    import polars as pl

    file = content.seekable()
    table = pl.scan_parquet(file, glob=False, low_memory=True)
    total = table.select(pl.len()).collect().item()
    packed = content.source.size or content.source.position
    batches: Iterable[pl.DataFrame]
    if find_spec("pyarrow"):
        from pyarrow.parquet import ParquetFile

        # Polars maps a whole row group into memory, and Pandas puts a million rows into one.
        pages = ParquetFile(file, buffer_size=MB, pre_buffer=False)
        groups = map(pages.metadata.row_group, range(pages.num_row_groups))
        check_expansion(packed, sum(group.total_byte_size for group in groups))
        batches = map(pl.DataFrame, pages.iter_batches(_BATCH, use_threads=False))
    else:
        batches = _slices(table, total, packed)
    records = chain.from_iterable(batch.iter_rows(named=True) for batch in batches)
    for number, record in enumerate(records, 1):
        yield Entry(f"row {number}", record)
        content.source.position = content.source.size * number // total


def _slices(table: "pl.LazyFrame", total: int, packed: int) -> Iterator["pl.DataFrame"]:
    """A slice unpacks only its own rows, where `collect_batches` unpacks their whole row group."""
    for start in range(0, total, _SLICE):
        part = table.slice(start, _SLICE).collect()
        check_expansion(packed, int(part.estimated_size()))
        yield part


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
    habits: list[Dialect] = [{}, {"skipinitialspace": True}]
    if '\\"' in head:
        habits.append({"escapechar": "\\"})  # Spark and MySQL
    dialects = [{"delimiter": delimiter, **habit} for delimiter in ",;\t|" if delimiter in head for habit in habits]
    return max([_ONE_COLUMN, *dialects], key=lambda dialect: _fit(head, dialect))


def _fit(head: str, dialect: Dialect) -> tuple[float, ...]:
    """How well this reads the head: by known names, rows that fit, lines before a stray quote, and the header."""
    rows = list(filter(count_filled, islice(csv.reader(io.StringIO(head, newline=""), **dialect), 200)))
    if not rows:
        return (0,)
    start = header_index(rows)
    body = rows[start or 0 :]
    known = 0 if start is None else known_names(body[0])
    if dialect is _ONE_COLUMN:
        return (1.5 if start == 0 and known else 0), 0.6
    if len(body[0]) == 1:
        return (0,)
    strict = csv.reader(io.StringIO(head, newline=""), strict=True, **dialect)
    with suppress(csv.Error):
        deque(strict, maxlen=0)
    fitting = sum(len(cells) == len(body[0]) for cells in body) / len(body)
    return min(known, 2), fitting, strict.line_num, len(body[0]), not body[0][1].startswith(" ")


def _csv_rows(lines: Iterator[str | None], dialect: Dialect) -> Iterator[Numbered]:
    """Each row with the number of its first line. The rows that an unclosed quote swallowed are read again."""
    taken: list[str | None] = []
    again: deque[str | None] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, "")) != "":
            taken.append(line)
            if line is None:
                raise csv.Error("field limit")
            yield line

    is_tsv = dialect["delimiter"] == "\t"
    number, width, lost = 1, 0, False
    widths: Counter[int] = Counter()
    reader = csv.reader(feed(), strict=True, **dialect)
    while True:
        taken.clear()
        try:
            cells = next(reader)
            # Two stray quotes pair up, and swallow the whole rows between them.
            if is_tsv and len(taken) > 1 and all((line or "").count("\t") == len(cells) - 1 > 0 for line in taken):
                raise csv.Error
        except StopIteration:
            return
        except EOFError as error:  # an archive that is cut off
            yield number, failure(error)
            return
        except csv.Error as error:
            width = max(widths, key=widths.__getitem__, default=0)
            unquoted = (taken[0] or "").rstrip("\r\n").split("\t")
            if is_tsv and len(unquoted) == width > 1:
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
