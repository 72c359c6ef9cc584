"""What `top`, `find` and `report` share: their options, and tables on the terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from jobsift.cli.terminal import console, safe_line, say, watch
from jobsift.errors import InputError

if TYPE_CHECKING:
    import polars as pl
    from rich.text import Text

    from jobsift.answers.sample import Groups, Sample

SHOWN_GROUPS = 12
SHARE_HEADERS = ("Ads", "Empl.", "Share", "95% CI")
_LONGEST_CELL = 60


def option(panel: str, help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


Inputs = Annotated[list[str], Argument(metavar="RESULTS", help="Results or raw ads: files, folders or globs.")]
By = Annotated[
    str | None,
    option("Ads", "Split by a column, or by a date's month, quarter or year: posted:month.", metavar="COLUMN[:PERIOD]"),
]
Where = Annotated[
    list[str] | None,
    option("Ads", "Count only ads with city=Bonn, title~nurse or 'date>=2025-01-01'. Repeatable.", metavar="CONDITION"),
]
Language = Annotated[str | None, option("Ads", "Count only ads in this language.", metavar="CODE")]
Weight = Annotated[str | None, option("Ads", "The column with each ad's weight.", metavar="COLUMN")]
Employer = Annotated[
    str | None, option("Ads", "The column to cluster by; a usual name is found unaided.", metavar="COLUMN|none")
]
TextColumns = Annotated[str | None, option("Raw ads", "The column or columns that hold the ad.", metavar="COLUMN,...")]
Encoding = Annotated[str | None, option("Raw ads", "The input's encoding, such as windows-1252.", metavar="NAME")]
NameLanguage = Annotated[str, option("Output", "The language of the skills' names; by default en.", metavar="en|de")]
TableFile = Annotated[Path | None, option("Output", "Save as .csv or .parquet.", "--output", "-o", metavar="FILE")]


@contextmanager
def sample_of(
    inputs: list[str],
    where: list[str] | None,
    language: str | None,
    weight: str | None,
    employer: str | None,
    text: str | None,
    encoding: str | None,
) -> Iterator["Sample"]:
    from jobsift.answers.sample import open_sample

    columns = [name.strip() for name in text.split(",")] if text else None
    with (
        watch() as observer,
        open_sample(
            inputs,
            where=where,
            language=language,
            weight=weight,
            employer=employer,
            text=columns,
            encoding=encoding,
            observer=observer,
        ) as sample,
    ):
        observer.close()
        yield sample


def check_table_files(inputs: list[str], *outputs: Path | None) -> None:
    """Refuse a bad output before the work, and not after it."""
    from jobsift.answers.sources import check_output

    for output in filter(None, outputs):
        check_output(inputs, output, (".csv", ".parquet"))
    if len(given := [output.resolve() for output in outputs if output]) > len(set(given)):
        raise InputError(f"two tables cannot both be written to {given[0]}")


def save(table: "pl.DataFrame", output: Path) -> None:
    from jobsift.answers.sample import counted
    from jobsift.files import write_table

    write_table(table, output)
    say(f"{counted(table.height, 'row')} written to {safe_line(str(output))}.")


def shown_groups(groups: "Groups") -> "pl.DataFrame":
    """The groups that fit a terminal: the largest, or the latest periods."""
    return groups.table.tail(3 * SHOWN_GROUPS) if groups.in_time else groups.table.head(SHOWN_GROUPS)


def print_groups(groups: "Groups") -> None:
    """The denominators, and the signs of a scraper that lost a part of the ads."""
    from jobsift.answers.sample import COVERAGE

    shown = shown_groups(groups)
    print_table(
        "Ads counted, their median characters, and the % that have each section",
        ["", "Ads", "Employers", "Length", "Company", "Job", "Require.", "Offer"],
        (
            [
                group_name(row["group"]) if groups.is_split else "all",
                *(number(row[name]) for name in ("total_ads", "total_employers", "median_length")),
                *(percent(row[name], 0) for name in COVERAGE),
            ]
            for row in shown.iter_rows(named=True)
        ),
    )
    if shown.height < groups.table.height:
        print_note(f"These are {shown.height} of {groups.table.height:,} groups; -o FILE.csv saves all.")


def print_table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence["str | Text"]], left: Sequence[int] = (0,)
) -> None:
    """Print the columns that have a value."""
    from rich import box
    from rich.table import Table

    listed = list(rows)
    kept = [column for column in range(len(headers)) if any(row[column] for row in listed)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1), collapse_padding=True)
    for column in kept:
        is_text = column in left
        table.add_column(headers[column], justify="left" if is_text else "right", no_wrap=not is_text, overflow="fold")
    for row in listed:
        table.add_row(*(row[column] for column in kept))
    screen = console()
    if not screen.is_terminal:
        screen.width = 400  # a file or a pipe has no edge to wrap at
    screen.print(title, style="bold")
    screen.print(table if kept else "None.")
    screen.print()


def print_note(note: str) -> None:
    console().print(safe_line(note), style="dim", soft_wrap=True)


def cell(text: str | None) -> str:
    text = safe_line(text or "")
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"


def group_name(name: str | None) -> str:
    return cell(name) or "(no value)"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}"


def percent(share: float | None, digits: int = 1) -> str:
    if share is None:
        return ""
    return "<0.1" if digits and 0 < share < 0.0005 else f"{100 * share:.{digits}f}"


def share_rows(
    rows: "pl.DataFrame", label: str, details: Callable[[dict[str, Any]], list[str]] = lambda row: []
) -> Iterator[list["str | Text"]]:
    """The cells under SHARE_HEADERS, between a label and further details. Each group has a line for its name."""
    from rich.text import Text

    previous: object = ()
    for row in rows.iter_rows(named=True):
        interval = "n/a" if row["low"] is None else f"{percent(row['low'])}-{percent(row['high'])}"
        cells = [number(row["ads"]), number(row["employers"]), percent(row["share"]), interval, *details(row)]
        if row.get("group", ()) != previous:
            previous = row["group"]
            yield [Text(group_name(row["group"]), "bold"), *[""] * len(cells)]
        yield [("  " if "group" in row else "") + cell(row[label]), *cells]
