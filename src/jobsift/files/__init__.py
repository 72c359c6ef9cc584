"""Readers and writers. The typed schema is in `jobsift.files.schema`, which imports Polars."""

from jobsift.files.columns import Columns, choose_columns
from jobsift.files.flat import table_csv, write_table
from jobsift.files.markup import clean_text
from jobsift.files.reading import read_ads, read_rows, read_upload
from jobsift.files.records import check_labels, holds_results, read_records
from jobsift.files.rows import Row
from jobsift.files.saving import encode_json, replacing
from jobsift.files.sources import Source, find_sources
from jobsift.files.wrappers import has_prose
from jobsift.files.writing import Writer

__all__ = [
    "Columns",
    "Row",
    "Source",
    "Writer",
    "check_labels",
    "choose_columns",
    "clean_text",
    "encode_json",
    "find_sources",
    "has_prose",
    "holds_results",
    "read_ads",
    "read_records",
    "read_rows",
    "read_upload",
    "replacing",
    "table_csv",
    "write_table",
]
