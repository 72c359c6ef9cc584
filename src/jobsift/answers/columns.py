"""The columns that came with the ads: finding them by name, reading them, and conditions on them."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from types import NoneType
from typing import Any

import msgspec
import polars as pl

from jobsift.answers.dates import read_dates
from jobsift.errors import InputError
from jobsift.files.schema import SCHEMA

# What job boards call these columns, best first, without case and separators.
EMPLOYER = (
    "employer", "employername", "company", "companyname", "companydisplayname", "hiringorganizationname",
    "hiringorganizationorganizationname", "hiringorganization", "arbeitgeber", "arbeitgebername", "unternehmen",
    "firma", "firmenname", "behörde", "organization", "organizationname", "organizationvalue", "organisation",
    "agency", "companyid", "employerid",
)  # fmt: skip
DATE = (
    "date", "dateposted", "postingdate", "posteddate", "postedat", "postedon", "posted", "publishedat", "published",
    "publicationdate", "datepublished", "pubdate", "firstpublished", "datum", "veröffentlichungsdatum",
    "aktuelleveroeffentlichungsdatum", "veroeffentlichungszeitraum", "veroeffentlichungszeitraumvon", "eingestellt",
    "postdate", "listedtime", "createdat", "created",
)  # fmt: skip

_OCCUPATION = pl.col("occupation").struct
_OF_THE_RECORD = {
    "id": pl.col("id"),
    "language": pl.col("language"),
    "model": pl.col("model"),
    "occupation": _OCCUPATION["label"],
    **{f"isco{digits}": _OCCUPATION["isco"].str.head(digits) for digits in range(1, 5)},
}
_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_CONDITION = re.compile(r"(.+?)\s*(!=|>=|<=|[=<>~])\s*(.*)", re.DOTALL)
_PROBED_ADS = 5000


class Columns:
    """The columns in `meta`, those of a frame beside the record's fields, and a few of these fields."""

    def __init__(self, results: pl.LazyFrame) -> None:
        self._results = results
        self._meta = results.select("meta").collect().to_series()
        probe = self._meta.gather_every(len(self._meta) // _PROBED_ADS + 1).drop_nulls()
        self._paths = {".".join(path): path for meta in probe for path in _paths(msgspec.json.decode(meta))}
        self._direct = {name: column for name, column in _OF_THE_RECORD.items() if name not in self._paths}
        self._direct["language"] = pl.col("language")
        for name, dtype in results.collect_schema().items():
            if name not in SCHEMA and not dtype.is_nested():
                self._direct[name] = pl.selectors.by_name(name).as_expr()
        self.names = list(dict.fromkeys([*self._paths, *self._direct]))

    def find(self, candidates: Iterable[str]) -> str | None:
        """The first of these columns that is there, in any case and with any separators."""
        known = {_plain(name): name for name in reversed(self.names)}
        return next((known[_plain(name)] for name in candidates if _plain(name) in known), None)

    def resolve(self, name: str) -> str:
        """The column's own spelling of its name."""
        return name if name in self.names else self.find([name]) or name

    def read(self, name: str) -> pl.Series:
        """A column's values as text, with null for an empty one."""
        found = self.resolve(name)
        if found in self._direct:
            values = self._results.select(self._direct[found].cast(pl.String)).collect().to_series()
        else:  # a rare column may have escaped the probe
            values = self._from_meta(self._paths.get(found, (found,)))
        values = values.str.strip_chars().replace("", None).alias(found)
        if found not in self.names and values.null_count() == len(values):
            raise InputError(f"the ads have no column {name!r}; they have {', '.join(self.names)}")
        return values

    def _from_meta(self, path: tuple[str, ...]) -> pl.Series:
        # Raw values are skipped, not parsed, which is several times faster.
        decoder, null = msgspec.json.Decoder(dict[str, msgspec.Raw]), msgspec.Raw(b"null")
        parts = [pl.Series(dtype=pl.String)]
        for part in self._meta.fill_null("{}").to_frame().iter_slices():
            rows = decoder.decode_lines(part["meta"].str.join("\n").item())
            values = msgspec.json.decode(b"[%b]" % b",".join([row.get(path[0], null) for row in rows]))
            if len(path) > 1 or not set(map(type, values)) <= {str, NoneType}:
                values = [_text(value, path[1:]) for value in values]
            parts.append(pl.Series(values, dtype=pl.String))
        return pl.concat(parts)


def _paths(record: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from ((key, *path) for path in _paths(value))
        elif value not in (None, ""):
            yield (key,)


def _text(value: Any, path: tuple[str, ...] = ()) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    return msgspec.json.encode(value).decode().removesuffix(".0")


def _plain(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name).casefold()


@dataclass(frozen=True)
class Condition:
    """Such as sector=Software, city!=Bonn, title~nurse or date>=2025-01-01."""

    column: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (parts := _CONDITION.fullmatch(text.strip())):
            raise InputError(f"a condition must be a column, one of = != ~ < <= > >= and a value, got {text!r}")
        return cls(*parts.groups())

    def __str__(self) -> str:
        return f"{self.column} {self.relation} {self.value}"

    def holds(self, values: pl.Series) -> pl.Series:
        if self.relation in _ORDERS:
            return self._compare(values).fill_null(False)
        values, wanted = values.fill_null("").str.to_lowercase(), self.value.lower()
        if self.relation == "~":
            return values.str.contains(wanted, literal=True)
        return (values == wanted) if self.relation == "=" else (values != wanted)

    def _compare(self, values: pl.Series) -> pl.Series:
        read = read_dates if re.fullmatch(r"\d{4}-\d\d-\d\d", self.value) else read_numbers
        bound, readable = read(pl.Series([self.value]))[0], read(values)
        if bound is None:
            raise InputError(
                f"{self.relation} must be followed by a number or by a date such as 2025-01-31, got {self.value!r}"
            )
        if len(unreadable := values.filter(readable.is_null()).drop_nulls()):
            raise InputError(
                f"the column {values.name!r} has {unreadable[0]!r}, which cannot be compared with {self.value}"
            )
        compared: pl.Series = _ORDERS[self.relation](readable, bound)
        return compared


def read_numbers(values: pl.Series) -> pl.Series:
    """The values as finite numbers, or null where they are none."""
    numbers = values.cast(pl.Float64, strict=False)
    return numbers.set(numbers.is_finite().not_().fill_null(False), None)


Where = str | Sequence[str] | Mapping[str, object]


def read_conditions(where: Where) -> list[Condition]:
    if not isinstance(where, Mapping):
        return [Condition.parse(text) for text in ([where] if isinstance(where, str) else where)]
    return [
        Condition(column, "=", _text(value) or "")
        for column, values in where.items()
        for value in (values if isinstance(values, list | tuple | set) else [values])
    ]


def matches(columns: Columns, conditions: Sequence[Condition]) -> pl.Series:
    """Which ads meet all conditions. Several = or ~ on one column are alternatives."""
    clauses: dict[object, list[pl.Series]] = {}
    for condition in conditions:
        values = columns.read(condition.column)
        clauses.setdefault(values.name if condition.relation in "=~" else condition, []).append(condition.holds(values))
    return reduce(operator.and_, (reduce(operator.or_, clause) for clause in clauses.values()))
