"""`jobsift analyze`: ads in, results out."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from jobsift.cli import options
from jobsift.cli.app import app
from jobsift.cli.highlight import highlight
from jobsift.cli.terminal import console, safe, safe_line, say, watch
from jobsift.errors import InputError

if TYPE_CHECKING:
    from jobsift.ad import Ad
    from jobsift.corpus import Summary

_INTERRUPTED = 130


class Rows(StrEnum):
    AD = "ad"
    SKILL = "skill"


def _option(panel: str, help: str, *names: str, metavar: str | None = None) -> object:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


@app.command()
def analyze(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="INPUT", help="Files, folders or globs. Without any, or with -, standard input."),
    ] = None,
    text: Annotated[
        str | None, _option("Input", "The column or columns that hold the ad.", metavar="COLUMN,...")
    ] = None,
    id: Annotated[str | None, _option("Input", "The column that holds the ad's id.", metavar="COLUMN")] = None,
    encoding: Annotated[
        str | None, _option("Input", "The input's encoding, such as windows-1252.", metavar="NAME")
    ] = None,
    output: Annotated[
        Path | None, _option("Output", "A .jsonl, .parquet or .csv file.", "--output", "-o", metavar="OUT")
    ] = None,
    no_text: Annotated[bool, _option("Output", "Leave out the ad's text.", "--no-text")] = False,
    rows: Annotated[Rows, _option("Output", "What a row of CSV output is; by default an ad.")] = Rows.AD,
    semicolons: Annotated[bool, _option("Output", "Write CSV for German Excel.", "--semicolons")] = False,
    duplicates: Annotated[bool, _option("Output", "Mark reposted ads with duplicate_of.", "--duplicates")] = False,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="The most cores to use; by default all.", show_default=False)
    ] = None,
    model: options.Model = None,
    sections: options.Sections = None,
    skills: options.Skills = None,
    taxonomy: options.Taxonomy = None,
    language: options.Language = None,
    explain: Annotated[
        bool,
        _option("Analyzer", "With --skills syntax: show the dependencies behind each new term.", "--explain"),
    ] = False,
    parser: Annotated[
        list[str] | None, _option("Analyzer", "The spaCy pipeline for --explain.", metavar="[LANG=]PIPELINE")
    ] = None,
) -> None:
    """Find the sections, skills and facts of job ads.

    Without -o, a terminal shows the ads highlighted and a pipe gets JSON Lines.

    With -o, a run that was broken off is resumed by the same command.
    """
    if not inputs and sys.stdin.isatty():
        raise InputError("name the files to analyse, or pipe an ad in; see jobsift analyze --help")
    if explain and output:
        raise InputError("--explain prints its explanations, and cannot be used with -o")
    if parser and not explain:
        raise InputError("--parser is for --explain")
    from jobsift.analyzer import Analyzer
    from jobsift.corpus import analyze_files, iter_results
    from jobsift.corpus.runs import how_to_resume

    inputs = inputs or ["-"]
    columns = [name.strip() for name in text.split(",")] if text else None
    analyzer = Analyzer(model, sections=sections, skills=skills, taxonomy=taxonomy, language=language)
    to_terminal = output is None and sys.stdout.isatty() and rows is Rows.AD and not semicolons
    output = None if output == Path("-") else output
    try:
        with watch(bar=not (explain or (output is None and sys.stdout.isatty()))) as observer:
            if explain or to_terminal:
                ads = iter_results(
                    inputs,
                    analyzer=analyzer,
                    text=columns,
                    id=id,
                    encoding=encoding,
                    duplicates=duplicates,
                    jobs=jobs,
                    observer=observer,
                )
                summary = _explain(ads, skills, parser or []) if explain else _show(ads, text=not no_text)
            else:
                summary = analyze_files(
                    inputs,
                    output,
                    analyzer=analyzer,
                    text=columns,
                    id=id,
                    encoding=encoding,
                    no_text=no_text,
                    rows=rows.value,
                    semicolons=semicolons,
                    duplicates=duplicates,
                    jobs=jobs,
                    observer=observer,
                )
    except KeyboardInterrupt:
        say(f"Interrupted.{how_to_resume(output) if output else ''}")
        raise Exit(_INTERRUPTED) from None
    _conclude(summary, output)


def _show(ads: Iterable["Ad"], text: bool) -> "Summary":
    from jobsift.corpus import Summary

    screen = console()
    summary = Summary()
    for ad in ads:
        screen.print(highlight(ad, text), soft_wrap=True)
        summary += Summary.of([ad])
    return summary


def _explain(ads: Iterable["Ad"], skills: str | None, parsers: list[str]) -> "Summary":
    from jobsift.corpus import Summary
    from jobsift.syntax.explain import Explainer

    explainer = Explainer(skills, parsers=parsers)
    screen = console()
    summary = Summary()
    for ad in ads:
        screen.print(safe(explainer(ad)), soft_wrap=True)
        summary += Summary.of([ad])
    return summary


def _conclude(summary: "Summary", output: Path | None) -> None:
    say(f"{summary}." + (f" Written to {output}." if output else ""))
    for ad_id, error in summary.first_errors:
        say(f"  {safe_line(error if error.startswith(ad_id) else f'{ad_id}: {error}')}")
    if more := summary.errors - len(summary.first_errors):
        say(f"  and {more:,} more: see each record's error")
    if not summary.analysed:
        raise InputError("no ad could be analysed" if summary.ads else "the input holds no ads")
