"""`jobsift find`: where in the ads a phrase stands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from jobsift.cli import questions
from jobsift.cli.app import app
from jobsift.cli.questions import cell, number, option
from jobsift.cli.terminal import safe, safe_line, say
from jobsift.errors import InputError

if TYPE_CHECKING:
    from jobsift.answers import Findings
    from jobsift.answers.sample import Groups

_FORMS = 12


@app.command()
def find(
    results: Annotated[str, Argument(metavar="RESULTS", help="Results or raw ads: a file, a folder or a quoted glob.")],
    phrases: Annotated[
        list[str] | None,
        Argument(
            metavar="PHRASE...", help="'abroad|Ausland' is one phrase with two alternatives; 'Team*' has any ending."
        ),
    ] = None,
    phrase_file: Annotated[
        Path | None, option("What", "A text file with one phrase a line.", "--list", metavar="FILE")
    ] = None,
    section: Annotated[list[str] | None, option("What", "Search only these sections.", metavar="LABEL,...")] = None,
    exact: Annotated[bool, option("What", "Match no inflected forms and no compounds.", "--exact")] = False,
    skip: Annotated[
        list[str] | None, option("What", "A form that is no match, such as 'Deutschland*'. Repeatable.", metavar="FORM")
    ] = None,
    by: questions.By = None,
    where: questions.Where = None,
    language: questions.Language = None,
    weight: questions.Weight = None,
    employer: questions.Employer = None,
    output: questions.TableFile = None,
    matches: Annotated[
        Path | None, option("Output", "Save all sentences as .csv or .parquet.", "--matches", metavar="FILE")
    ] = None,
    limit: Annotated[
        int, option("Output", "Sentences to show for each section; by default 3.", "--limit", "-n", metavar="N")
    ] = 3,
    text: questions.TextColumns = None,
    encoding: questions.Encoding = None,
) -> None:
    """Show the share of ads that have a phrase in each section, and the matches in context.

    Case is ignored, and regular inflections match: travel finds travels and travelling. In German ads, a word of six
    letters or more also matches inside compounds: Ausland finds Auslandseinsatz. The forms that matched are listed.
    """
    from jobsift.answers.search import Search

    search = Search(
        [*(phrases or []), *(_read_phrases(phrase_file) if phrase_file else [])], section, exact, skip or []
    )
    questions.check_table_files([results, *([str(phrase_file)] if phrase_file else [])], output, matches)
    with questions.sample_of([results], where, language, weight, employer, text, encoding) as sample:
        groups = sample.groups(by)
        findings = search.run(sample, groups)
        if matches:
            questions.save(findings.matches, matches)
        if output:
            questions.save(findings.shares, output)
        else:
            _show(findings, groups, limit)
        for note in [*_forms(findings), *sample.notes()]:
            say(safe_line(note)) if output else questions.print_note(note)


def _read_phrases(path: Path) -> list[str]:
    try:
        return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8, with one phrase a line") from None


def _show(findings: "Findings", groups: "Groups", limit: int) -> None:
    import polars as pl
    from rich.text import Text

    for (phrase,), shares in findings.shares.group_by("phrase", maintain_order=True):
        if groups.is_split:
            shares = shares.join(
                questions.shown_groups(groups), on="group", how="semi", nulls_equal=True, maintain_order="left"
            )
        questions.print_table(
            f"{safe_line(phrase)}: % of ads that have it",
            ["Section", *questions.SHARE_HEADERS],
            questions.share_rows(shares, "section"),
        )
        commonest = findings.matches.filter(
            pl.col("phrase") == phrase, pl.int_range(pl.len()).over("phrase", "section") < limit
        )
        if commonest.height:
            questions.print_table(
                "The commonest sentences",
                ["Section", "Ads", "Empl.", "Sentence"],
                (
                    [
                        cell(row["section"]),
                        number(row["ads"]),
                        number(row["employers"]),
                        Text.assemble(safe(row["before"]), (safe(row["match"]), "bold underline"), safe(row["after"])),
                    ]
                    for row in commonest.sort("section", maintain_order=True).iter_rows(named=True)
                ),
                left=(0, 3),
            )
    questions.print_groups(groups)


def _forms(findings: "Findings") -> list[str]:
    notes = []
    for (phrase,), forms in findings.forms.group_by("phrase", maintain_order=True):
        listed = ", ".join(
            f"{cell(form)} ({ads:,})" for form, ads in forms.select("form", "ads").head(_FORMS).iter_rows()
        )
        more = f" and {forms.height - _FORMS:,} more" if forms.height > _FORMS else ""
        notes.append(f"Forms of {phrase} that matched (ads): {listed}{more}.")
    return notes
