"""From rows of cells to records, for tables as people save them: with titles, empty rows or no header at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.entries import Entry
from jobsift.files.streams import check_decoded

Cells = Sequence[Any]
Numbered = tuple[int, Cells | InputError]
_ROWS_ABOVE_HEADER = 30
_LINES_IN_A_ROW = 500


def table_entries(rows: Iterator[Numbered], unit: str, ragged: bool = False) -> Iterator[Entry]:
    """A record of each numbered row below the header that is not empty.

    A sheet is `ragged`: its rows end with their last value. In CSV, a row wider than the header has slipped.
    """
    rows = (row for row in rows if isinstance(row[1], InputError) or any(map(_is_filled, row[1])))
    first = list(islice(rows, _ROWS_ABOVE_HEADER))
    good = [(index, cells) for index, (_, cells) in enumerate(first) if not isinstance(cells, InputError)]
    found = header_index([cells for _, cells in good])
    start, titles = (-1, ()) if found is None else good[found]
    _check_divided(titles)
    if not ragged and _has_row_names(titles, [cells for index, cells in good if index > start]):
        titles = ["", *titles]
    header, untitled = _column_names(titles, len(titles))
    body = chain(first[start + 1 :], rows)
    for number, cells in body if ragged else _mended(body, len(titles)):
        if not isinstance(cells, InputError) and _is_header_again(cells, titles):
            titles = [str(cells[0] or "").strip('\ufeff"'), *cells[1:]]
            header, untitled = _column_names(titles, len(titles))
            continue
        try:
            if isinstance(cells, InputError):
                raise cells
            if len(cells) > len(header) and count_filled(cells[len(header) :]):
                if titles and not ragged:
                    raise InputError(f"the row has {len(cells)} cells, the header {len(titles)}: is a text not quoted?")
                header, untitled = _column_names(titles, len(cells))
            if not ragged:
                check_decoded("".join(cells))
        except InputError as error:
            yield Entry(f"{unit} {number}", error)
            continue
        record = dict(zip_longest(header, cells[: len(header)]))
        for name in untitled:
            if not _is_filled(record[name]):
                del record[name]
        yield Entry(f"{unit} {number}", record)


def _is_header_again(cells: Cells, titles: Cells) -> bool:
    """Files that were joined bring their headers along, and may differ in their columns."""
    own = {title for title in titles if isinstance(title, str) and title}
    return 2 * len(own.intersection([str(cells[0]).strip('\ufeff"'), *cells[1:]])) > len(own)


def _has_row_names(titles: Cells, rows: Sequence[Cells]) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    numbered = all(len(cells) == len(titles) + 1 and cells[0].isdigit() for cells in rows)
    return bool(titles) and numbered and any(cells[-1] for cells in rows) and names.plain(titles[0]) not in names.ID


def _check_divided(titles: Cells) -> None:
    """Excel puts each line in one cell if it expects another separator, and then saves it that way."""
    if count_filled(titles) == 1 and known_names(parts := re.split(r"[,;\t|](?! )", str(titles[0]))) and parts[1:]:
        raise InputError("all columns stand in the first one: use the original file, or Excel's Text to Columns")


def _mended(rows: Iterable[Numbered], width: int) -> Iterator[Numbered]:
    """Put a row together again whose text has line breaks and no quotes: its short lines add up to the header."""
    held: list[Numbered] = []
    whole: list[str] = []
    for number, cells in rows:
        if isinstance(cells, InputError) or len(cells) >= width:
            yield from held
            held = []
            yield number, cells
        elif held and len(whole) + len(cells) - 1 <= width and (len(cells) == 1 or _goes_on(whole, cells)):
            held.append((number, cells))
            whole[-1:] = [f"{whole[-1]}\n{cells[0]}", *cells[1:]]
            if len(whole) == width:
                yield held[0][0], whole
                held = []
        else:
            yield from held
            held, whole = [(number, cells)], list(cells)
        if len(held) > _LINES_IN_A_ROW:
            yield from held
            held = []
    yield from held


def _goes_on(start: Cells, rest: Cells) -> bool:
    """Whether a line goes on with a text. A row of its own would have its long text in the same column as `start`."""
    return len(start[-1]) > len(start[0]) and len(rest[0]) > len(rest[min(len(start), len(rest)) - 1])


def header_index(rows: Sequence[Cells]) -> int | None:
    """The row that best names the columns, below any title and notes. None if the ads begin at once."""
    rows = rows[:_ROWS_ABOVE_HEADER]
    widest = max(map(count_filled, rows), default=0)
    candidates: list[tuple[int, int, int]] = []
    above_ads = True
    for index, cells in enumerate(rows):
        filled, known = count_filled(cells), known_names(cells)
        words = max(len(str(cell).split()) for cell in cells)
        if words > 6 and known < 2:
            above_ads = above_ads and (filled < widest - 1 or (filled == 1 < widest))
            continue
        # Below a long text, which may be a note or an ad, only a text column's name makes a header.
        names_text = known and any(names.plain(cell) in names.TEXT for cell in cells) and 2 * filled > widest
        has_numbers = any(str(cell).isdigit() for cell in cells)
        if (filled > 1 or widest == 1 or known) and (above_ads or names_text) and not (candidates and has_numbers):
            candidates.append((known, filled + (not _is_filled(cells[0])), -index))  # Pandas' index has no title
    if not candidates:
        return None
    known, _, index = max(candidates)
    return -index if known or widest > 1 or index == 0 else None


def known_names(cells: Cells) -> int:
    short = (cell for cell in cells if isinstance(cell, str) and len(cell) < 40 and not re.search("[,;\t|]", cell))
    return sum(names.plain(cell) in names.KNOWN or (names.names_text(cell) and " " not in cell) for cell in short)


def count_filled(cells: Cells) -> int:
    return sum(map(_is_filled, cells))


def _is_filled(cell: Any) -> bool:
    return bool(cell and not cell.isspace()) if isinstance(cell, str) else cell is not None


def _column_names(titles: Cells, width: int) -> tuple[list[str], list[str]]:
    """A name of its own for every column, so that no value hides another, and which names are made up."""
    header: dict[str, bool] = {}
    for number, title in zip_longest(range(1, width + 1), titles):
        name = check_decoded(str(title)).strip() if _is_filled(title) else f"column_{number}"
        while name in header:
            name = f"{name}_{number}"
        header[name] = _is_filled(title)
    return list(header), [name for name, titled in header.items() if not titled]
