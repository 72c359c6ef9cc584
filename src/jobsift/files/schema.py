"""The one typed schema of results in Parquet, data frames and Spark."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from msgspec import inspect

from jobsift.ad import FORMAT, Ad
from jobsift.errors import InputError
from jobsift.files.entries import failure
from jobsift.files.formats import FORMATS, suffix_of
from jobsift.files.records import read_records
from jobsift.files.saving import encode_json

_SCALARS = {inspect.StrType: pl.String, inspect.IntType: pl.Int64, inspect.FloatType: pl.Float64}


def _dtype(kind: inspect.Type) -> Any:
    if isinstance(kind, inspect.UnionType):
        return _dtype(next(option for option in kind.types if not isinstance(option, inspect.NoneType)))
    if isinstance(kind, inspect.StructType):
        return pl.Struct({field.name: _dtype(field.type) for field in kind.fields})
    if isinstance(kind, inspect.ListType):
        return pl.List(_dtype(kind.item_type))
    if isinstance(kind, inspect.DictType):
        return pl.String  # JSON, since every input has other columns
    return {**_SCALARS, inspect.BoolType: pl.Boolean}[type(kind)]


SCHEMA = pl.Schema(_dtype(inspect.type_info(Ad)).to_schema())


def to_frame(ads: Iterable[Ad]) -> pl.DataFrame:
    """Ads as a frame in `SCHEMA`. Arrow cannot hold a lone surrogate, so it becomes U+FFFD."""
    lines = b"\n".join(map(_line, ads))
    return pl.read_ndjson(io.BytesIO(lines), schema=SCHEMA) if lines else pl.DataFrame(schema=SCHEMA)


def scan_results(path: str | PathLike[str]) -> pl.LazyFrame:
    """A file of records as a lazy frame in `SCHEMA`. Parquet in that schema is scanned, and all else is loaded."""
    if FORMATS.get(suffix_of(str(path))) == "parquet":
        try:
            table = pl.scan_parquet(Path(path), glob=False)
            if table.collect_schema() == SCHEMA:
                newest = table.select(pl.col("format").max()).collect().item()
                if (newest or 0) <= FORMAT:
                    return table
        except (OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{path}: {failure(error)}") from None
    return pl.concat([to_frame([]), *_frames(read_records(path, check=False))], rechunk=False).lazy()


def _frames(ads: Iterator[Ad]) -> Iterator[pl.DataFrame]:
    while batch := list(islice(ads, 2000)):
        yield to_frame(batch)


def _line(ad: Ad) -> bytes:
    record = msgspec.structs.asdict(ad)
    record["meta"] = encode_json(ad.meta, keep_surrogates=False).decode()
    return encode_json(record, keep_surrogates=False)
