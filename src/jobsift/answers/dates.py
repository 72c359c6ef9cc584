"""A column of dates, however the job board wrote them."""

import polars as pl

from jobsift.errors import InputError

PERIODS = ("month", "quarter", "year")

_ISO = r"^(?<year>\d{4})(?:[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?(?:[T ].*)?)$"
_INSIDE = r"\b(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)\b"  # as in "Posted 2025-03-04"
_COMPACT = r"^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)$"
_DOTTED = r"^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4}|\d\d)\b"
_DAY_FIRST = r"^(?<day>\d\d?)[/-](?<month>\d\d?)[/-](?<year>\d{4}|\d\d)\b"
_MONTH_FIRST = r"^(?<month>\d\d?)[/-](?<day>\d\d?)[/-](?<year>\d{4}|\d\d)\b"
_WRITTEN = {r"(\d\d? [A-Za-z]+ \d{4})": "%d %B %Y", r"([A-Za-z]+ \d\d?, \d{4})": "%B %d, %Y"}
_SINCE_1970 = r"^(\d{10})(?:\d{3})?(?:\.\d+)?$"  # in seconds or milliseconds


def read_dates(values: pl.Series) -> pl.Series:
    """The values as dates, or null where they are none. A time and its zone are ignored."""
    distinct = values.drop_nulls().unique().to_frame("value")
    value = pl.col("value")
    date = pl.coalesce(
        *map(_from_parts, [_ISO, _INSIDE, _COMPACT, _DOTTED, _slash_order(distinct, values.name)]),
        *(value.str.extract(pattern).str.to_date(format, strict=False) for pattern, format in _WRITTEN.items()),
        pl.from_epoch(value.str.extract(_SINCE_1970).cast(pl.Int64), "s").dt.date(),
    )
    return values.replace_strict(distinct["value"], distinct.select(date).to_series(), default=None).cast(pl.Date)


def period_names(dates: pl.Series, period: str) -> pl.Series:
    """Names that sort by time: 2025-03, 2025-Q1 or 2025."""
    return dates.dt.strftime({"month": "%Y-%m", "quarter": "%Y-Q%q", "year": "%Y"}[period])


def _from_parts(pattern: str) -> pl.Expr:
    parts = pl.col("value").str.extract_groups(pattern).struct
    year = pl.when(parts["year"].str.len_chars() == 2).then("20" + parts["year"]).otherwise(parts["year"])
    return pl.format("{}-{}-{}", year, parts["month"], parts["day"].fill_null("1")).str.to_date(
        "%Y-%m-%d", strict=False
    )


def _slash_order(distinct: pl.DataFrame, column: str) -> str:
    """Whether 03/04/2025 is in March or in April. Only the column's other dates can tell."""
    both = distinct.with_columns(day_first=_from_parts(_DAY_FIRST), month_first=_from_parts(_MONTH_FIRST))
    both = both.filter(pl.col("day_first").ne_missing(pl.col("month_first")))
    needs_day_first, needs_month_first = both["month_first"].has_nulls(), both["day_first"].has_nulls()
    if both.height and needs_day_first == needs_month_first:
        raise InputError(
            f"the column {column!r} has dates such as {both['value'].min()!r}, and does not show whether the day or "
            "the month comes first: write them as 2025-03-04"
        )
    return _DAY_FIRST if needs_day_first else _MONTH_FIRST
