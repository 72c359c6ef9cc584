"""The chapters as one HTML file, with its style, its script and the charting library inside."""

import base64
import gzip
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from jobsift.answers.ranking import rank
from jobsift.answers.reporting.comparison import group_chapter, trend_chapter
from jobsift.answers.reporting.corpus import choose_examples, corpus_chapter
from jobsift.answers.reporting.demand import benefit_chapter, skill_chapters
from jobsift.answers.reporting.parts import Figure, percent
from jobsift.answers.reporting.pay import pay_chapter
from jobsift.answers.sample import Sample
from jobsift.answers.sources import FileName
from jobsift.answers.terms import read_terms
from jobsift.errors import InputError
from jobsift.files import replacing, table_csv
from jobsift.window.figure import SECTION_COLOURS

MAX_EXAMPLES = 20

# The columns that a table on the page shows, in this order, if they have a value. The CSV has all.
_SHARE_HEADERS = {
    "share": "Share", "low": "95% from", "high": "to", "required": "Required", "optional": "Optional",
    "duties": "Duties only", "optional_part": "Optional, of those that ask", "others": "Other groups",
    "has_company": "Company", "has_job": "Job", "has_requirements": "Requirements", "has_offer": "Offer",
}  # fmt: skip
_OTHER_HEADERS = {
    "group": "Group", "name": "Name", "unit": "Unit", "cause": "Cause", "records": "Records", "ads": "Ads",
    "median": "Median", "lower_quartile": "Lower quartile", "upper_quartile": "Upper quartile",
    "employers": "Employers", "per_ad": "Per ad", "total_ads": "Ads", "total_employers": "Employers",
    "median_length": "Median characters",
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Outline:
    """What the user chose: see `report`."""

    sources: Sequence[FileName]
    by: str | None
    date: str | None
    title: str | None
    examples: int
    names: str

    def __post_init__(self) -> None:
        if not 0 <= self.examples <= MAX_EXAMPLES:
            raise InputError(f"examples must be from 0 to {MAX_EXAMPLES}, got {self.examples}")


def write_page(sample: Sample, outline: Outline, path: Path) -> None:
    everyone, skills = sample.groups(), read_terms(sample, names=outline.names)
    ranked = rank(skills, everyone)
    chapters = [
        *skill_chapters(skills, ranked, everyone),
        benefit_chapter(read_terms(sample, "benefit", names=outline.names), everyone),
        pay_chapter(sample, everyone),
        group_chapter(sample, skills, ranked, outline.by),
        trend_chapter(sample, skills, ranked, outline.date),
        corpus_chapter(sample),
    ]
    script, (library, library_hash) = _read("report.js"), _packed_plotly()
    page = _template().render(
        title=outline.title or "What the job ads ask for and offer",
        sources=[Path(source).name for source in outline.sources],  # folders may give away more than was meant
        sample=sample,
        totals=everyone.table.row(0, named=True),
        skills_an_ad=ranked["share"].sum(),
        models=sample.columns.read("model").drop_nulls().unique().sort().head(5).to_list(),
        version=version("jobsift"),
        chapters=[chapter for chapter in chapters if chapter],
        examples=choose_examples(sample, outline.examples),
        colours=SECTION_COLOURS,
        style=_read("report.css"),
        script=script,
        library=library,
        hashes=[_hash(script.encode()), library_hash],
    )
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))  # a file's name may not be valid Unicode


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


def _hash(script: bytes) -> str:
    return _base64(hashlib.sha256(script).digest())


@cache
def _packed_plotly() -> tuple[str, str]:
    """plotly.js alone is nearly 5 MB. Compressed it is under 2, and the browser unpacks it."""
    library = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return _base64(gzip.compress(library, 6, mtime=0)), _hash(library)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"percent": percent, "headers": _headers, "shown": _shown, "csv_link": _csv_link}
    return environment.from_string(_read("report.html"))


def _headers(figure: Figure) -> dict[str, str]:
    rows = figure.rows
    if "ads" in rows.columns:  # the denominators repeat on each row
        rows = rows.drop(pl.selectors.matches("^(total_|median_|has_)"))
    headers = _OTHER_HEADERS | _SHARE_HEADERS
    return {name: header for name, header in headers.items() if name in rows.columns and rows[name].count()}


def _shown(value: Any, column: str = "") -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    if column in _SHARE_HEADERS:
        return percent(value)
    return (
        f"{value:,.2f}" if isinstance(value, float) and value < 100 and column != "median_length" else f"{value:,.0f}"
    )


def _csv_link(figure: Figure) -> str:
    return f"data:text/csv;charset=utf-8;base64,{_base64(table_csv(figure.rows).encode())}"
