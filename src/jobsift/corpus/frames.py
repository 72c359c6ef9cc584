"""pandas and Polars frames in, frames out."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
import polars as pl

from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import make_chunks
from jobsift.corpus.columns import SEARCH_ROWS, SLICE_ROWS, Layout, analyze_to_frame, table_rows
from jobsift.corpus.pool import Pool
from jobsift.corpus.stream import TextColumns, with_duplicates
from jobsift.errors import InputError
from jobsift.files.schema import to_frame

if TYPE_CHECKING:
    import pandas as pd

Frame = TypeVar("Frame", bound="pl.DataFrame | pd.DataFrame")


def analyze_frame(
    frame: Frame,
    text: TextColumns = None,
    *,
    analyzer: Analyzer | None = None,
    id: str | None = None,
    duplicates: bool = False,
    jobs: int | None = None,
) -> Frame:
    """A new frame of the same kind, with the same rows, and the record's fields as further columns.

    A column of `frame` that has the name of such a field gets the prefix "meta_".

    Args:
        frame: A pandas or Polars DataFrame with one ad in each row.
        text: The column or columns that hold the ad. By default they are found, if that is clear.
        analyzer: In place of the default one.
        id: The column that `duplicate_of` refers to. If the frame has no ids, that is the row's position, from 0.
        duplicates: Add `duplicate_of`, which is set on each ad that repeats an earlier one.
        jobs: The most worker processes to start. By default one for each core; a small frame needs none.
    """
    pandas = sys.modules.get("pandas")
    if not isinstance(frame, (pl.DataFrame, pandas.DataFrame) if pandas else pl.DataFrame):
        raise InputError(f"frame must be a pandas or Polars DataFrame, got {type(frame).__name__}")
    names = [str(name) for name in frame.columns]
    layout = Layout.choose(names, _records(frame.head(SEARCH_ROWS), names), text, id, duplicates)
    chunks = make_chunks(table_rows(layout, _records(frame, layout.read)))
    with Pool(analyzer or Analyzer(), jobs) as pool:
        parts = [part for _, part in pool.map(analyze_to_frame, with_duplicates(chunks, pool, duplicates))]
    results = pl.concat(parts or [to_frame([])]).select(layout.added)
    extend = _extend_polars if isinstance(frame, pl.DataFrame) else _extend_pandas
    return cast(Frame, extend(frame, layout, results))


def _records(frame: Any, names: list[str]) -> Iterator[dict[str, Any]]:
    if isinstance(frame, pl.DataFrame):
        yield from frame.select(pl.selectors.by_name(names)).iter_rows(named=True)
        return
    table = frame.set_axis(map(str, frame.columns), axis="columns")[names]
    for start in range(0, len(table), SLICE_ROWS):
        part = table.iloc[start : start + SLICE_ROWS].astype(object)
        yield from map(_plain, part.where(part.notna(), None).to_dict("records"))


def _plain(value: Any) -> Any:
    """A value of pandas as JSON would have it. Lists come from Parquet as arrays, and a dict may have any keys."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value


def _extend_polars(frame: pl.DataFrame, layout: Layout, results: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([*(frame[old].alias(new) for old, new in layout.kept.items()), *results])


def _extend_pandas(frame: "pd.DataFrame", layout: Layout, results: pl.DataFrame) -> "pd.DataFrame":
    import pandas as pd

    kept = frame.loc[:, [str(name) in layout.kept for name in frame.columns]]
    kept = kept.rename(columns={old: new for old, new in layout.kept.items() if old != new})
    # Arrays carry no index to align by, so a repeated or unordered index does no harm.
    return kept.assign(**{column.name: pd.Series(column.to_list(), dtype=_dtype(column)).array for column in results})


def _dtype(column: pl.Series) -> str:
    return "object" if column.dtype.is_nested() else "string" if column.dtype == pl.String else "int64"
