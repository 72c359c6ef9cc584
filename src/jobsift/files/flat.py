"""Flat CSV for spreadsheets, R and Stata."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import msgspec

from jobsift.ad import SECTION_LABELS, Ad, Fact, Skill
from jobsift.errors import InputError
from jobsift.files.saving import encode_json, replacing

if TYPE_CHECKING:
    import polars as pl

Flat = dict[str, Any]
Summarise = Callable[[Ad], Any]
MAX_CELL = 32_000  # Excel takes 32,767 UTF-16 units, and spills the rest over the next rows
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff\0]*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
_SKILL_FIELDS = [name for name in Skill.__struct_fields__ if name != "text"]


def ad_rows(ad: Ad, with_text: bool, summarise: Summarise | None) -> Iterator[tuple[Flat, Flat]]:
    """The ad's one row, as our columns and the input's."""
    skills, facts = ad.skills or [], ad.facts or []
    row = _identity(ad) | {
        "job_title": _joined(fact.text for fact in facts if fact.kind == "title"),
        "skills_required": _names(skill for skill in skills if not skill.optional),
        "skills_optional": _names(skill for skill in skills if skill.optional),
        "benefits": _names(fact for fact in facts if fact.kind == "benefit"),
        "salary": _joined(fact.text for fact in facts if fact.kind == "salary"),
        "experience": _joined(fact.text for fact in facts if fact.kind == "experience"),
    }
    if summarise:
        row |= msgspec.to_builtins(summarise(ad))
    if ad.occupation:
        row |= {f"occupation_{key}": value for key, value in msgspec.structs.asdict(ad.occupation).items()}
    if with_text:
        labels = dict.fromkeys([*SECTION_LABELS, *(section.label for section in ad.sections or ())])
        row |= {f"section_{label}": ad.section_text(label) for label in labels} | {"text": ad.text}
    yield _spread(row), _spread(ad.meta)


def skill_rows(ad: Ad) -> Iterator[tuple[Flat, Flat]]:
    """A row for each skill. An ad without any keeps one row, so that shares of all ads can be computed."""
    identity, meta = _identity(ad), _spread(ad.meta)
    skills: Sequence[Skill | None] = ad.skills or []
    for skill in skills or [None]:
        row = {"skill": skill.text if skill else None} | {name: getattr(skill, name, None) for name in _SKILL_FIELDS}
        yield identity | row, meta


def write_rows(rows: Callable[[], Iterable[tuple[Flat, Flat]]], blank: Flat, file: TextIO, semicolons: bool) -> None:
    """Go through the rows twice: the last one may still bring a new column."""
    own = dict(blank)
    given: Flat = {}
    for row, meta in rows():
        own |= row
        given |= meta
    header = list(own)
    taken = {name.lower() for name in own}
    for name in given:
        while name.lower() in taken:
            name = f"meta_{name}"
        taken.add(name.lower())
        header.append(name)
    _write(header, ([*map(row.get, own), *map(meta.get, given)] for row, meta in rows()), file, semicolons)


def table_csv(frame: "pl.DataFrame") -> str:
    """Any frame as CSV that is safe to open in a spreadsheet."""
    text = io.StringIO(newline="")
    _write(frame.columns, frame.iter_rows(), text, semicolons=False)
    return text.getvalue()


def write_table(frame: "pl.DataFrame", path: str | PathLike[str]) -> None:
    """Save any frame as CSV or Parquet."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise InputError(f"the output must end in .csv or .parquet, got {path}")
    with replacing(path) as scratch:
        if suffix == ".parquet":
            frame.write_parquet(scratch)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                _write(frame.columns, frame.iter_rows(), file, semicolons=False)


def _write(header: list[str], rows: Iterable[Iterable[Any]], file: TextIO, semicolons: bool) -> None:
    file.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    writer = csv.writer(file, delimiter=";" if semicolons else ",")
    writer.writerow(_cell(name, semicolons) for name in header)
    writer.writerows([_cell(value, semicolons) for value in row] for row in rows)


def _cell(value: Any, decimal_comma: bool) -> Any:
    if isinstance(value, str):
        value = value.replace("\0", "\ufffd")
        return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        number = "" if value != value else repr(value).removesuffix(".0")
        return number.replace(".", ",") if decimal_comma else number
    return encode_json(value).decode() if isinstance(value, list | dict) else value


def _identity(ad: Ad) -> Flat:
    return {"id": ad.id, "model": ad.model, "language": ad.language, "error": ad.error, "duplicate_of": ad.duplicate_of}


def _names(spans: Iterable[Skill | Fact]) -> str:
    return _joined(span.name or span.text for span in spans)


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(" ".join(text.split()) for text in texts))


def _spread(values: Mapping[str, Any], prefix: str = "") -> Flat:
    """One column for each nested value, and further columns for a text that is too long for one cell."""
    flat: Flat = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        if isinstance(value, list):
            value = encode_json(value, keep_surrogates=False).decode()
        if isinstance(value, dict):
            flat |= _spread(value, f"{name}.")
        elif isinstance(value, str) and len(value) > MAX_CELL // 2:
            size = MAX_CELL if max(value) <= "\uffff" else MAX_CELL // 2  # an emoji is two units
            for number, start in enumerate(range(0, len(value), size), 1):
                flat[name if number == 1 else f"{name}_continued_{number}"] = value[start : start + size]
        else:
            flat[name] = value
    return flat
