"""From rows of cells to records, for tables as people save them: with titles, empty rows or no header at all."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.entries import Entry
from jobsift.files.streams import check_decoded

Cells = Sequence[Any]
_ROWS_ABOVE_HEADER = 30


def table_entries(rows: Iterator[tuple[int, Cells | InputError]], unit: str, ragged: bool = False) -> Iterator[Entry]:
    """A record of each numbered row below the header that is not empty.

    A sheet is `ragged`: its rows end with their last value. In CSV, a row wider than the header has slipped.
    """
    rows = (row for row in rows if isinstance(row[1], InputError) or any(map(_is_filled, row[1])))
    first = list(islice(rows, _ROWS_ABOVE_HEADER))
    good = [(index, cells) for index, (_, cells) in enumerate(first) if not isinstance(cells, InputError)]
    found = header_index([cells for _, cells in good])
    start, titles = (-1, ()) if found is None else good[found]
    header, untitled = _column_names(titles, len(titles))
    for number, cells in chain(first[start + 1 :], rows):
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
        if not _repeats(cells, titles):
            record = dict(zip_longest(header, cells[: len(header)]))
            for name in untitled:
                if not _is_filled(record[name]):
                    del record[name]
            yield Entry(f"{unit} {number}", record)


def _repeats(cells: Cells, titles: Cells) -> bool:
    """Whether this is the header again, as in files that were joined."""
    return bool(titles) and cells[1:] == titles[1:] and str(cells[0]).strip('\ufeff"') == str(titles[0])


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
