"""The columns that results add to a table, the same for pandas, Polars and Spark."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from jobsift import files
from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import Row
from jobsift.corpus.stream import TextColumns, Unobserved, analyze_rows, column_names
from jobsift.errors import InputError
from jobsift.files.schema import SCHEMA, to_frame

# The columns are chosen on this many rows, those with prose first, from among that many at the table's top.
_SAMPLE_ROWS, SEARCH_ROWS = 200, 2000
# Rows become Python objects only this many at a time.
SLICE_ROWS = 500


@dataclass(frozen=True)
class Layout:
    """How one table is read, and what becomes of its columns.

    Attributes:
        read: The columns that analysis needs.
        kept: The table's columns, each with its name in the result.
        added: The columns that follow them.
    """

    columns: files.Columns
    read: list[str]
    kept: dict[str, str]
    added: list[str]

    @classmethod
    def choose(
        cls,
        names: Sequence[str],
        top: Iterable[dict[str, Any]],
        text: TextColumns,
        id: str | None = None,
        duplicates: bool = False,
    ) -> "Layout":
        if len(set(names)) < len(names):
            raise InputError(f"the frame's columns must have different names, got {', '.join(names)}")
        sample = sorted(top, key=files.has_prose, reverse=True)[:_SAMPLE_ROWS]
        columns = files.choose_columns(sample or [dict.fromkeys(names)], column_names(text), id)
        Unobserved().note(columns.note)
        chosen = {field[0] for field in [*columns.text_fields, columns.id_field] if field}
        # A column that is empty in the sample may hold a part of the ad further down.
        read = [name for name in names if name in chosen or (columns.judged and name not in columns.judged)]
        left_out = {"id", "meta"} if duplicates else {"id", "meta", "duplicate_of"}
        added = [name for name in SCHEMA if name not in left_out]
        # Offsets refer to the analysed text, so that takes the place of a column "text" from which it was made.
        replaced = ["text"] if list(columns.text) == ["text"] else []
        return cls(columns, read, _free_names([name for name in names if name not in replaced], added), added)


@dataclass(slots=True)
class TableRow:
    columns: files.Columns
    record: dict[str, Any]
    number: int

    @property
    def size(self) -> int:
        return sum(len(value if isinstance(value, str) else str(value)) for value in self.record.values())

    def to_ad(self) -> Ad:
        ad = self.columns.to_ad(self.record)
        ad.id, ad.meta = ad.id or str(self.number), {}
        return ad

    def failed(self, reason: str) -> Ad:
        return Ad(id=str(self.number), error=reason)


def table_rows(layout: Layout, records: Iterable[dict[str, Any]]) -> Iterable[TableRow]:
    return (TableRow(layout.columns, record, number) for number, record in enumerate(records))


def analyze_to_frame(analyzer: Analyzer, rows: Sequence[Row | Ad]) -> pl.DataFrame:
    return to_frame(analyze_rows(analyzer, rows))


def _free_names(names: Sequence[str], added: Sequence[str]) -> dict[str, str]:
    """A column whose name the results need gets a prefix. Spark does not tell "Language" from "language"."""
    taken = {name.casefold() for name in [*names, *added]}
    kept = {}
    for name in names:
        kept[name] = name
        if name.casefold() in added:
            while kept[name].casefold() in taken:
                kept[name] = f"meta_{kept[name]}"
            taken.add(kept[name].casefold())
    return kept
