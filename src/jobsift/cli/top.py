"""`jobsift top`: what the ads ask for and offer most."""

from typing import TYPE_CHECKING, Annotated, Any

from jobsift.cli import questions
from jobsift.cli.app import app
from jobsift.cli.questions import option, percent
from jobsift.cli.terminal import safe_line, say
from jobsift.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_ROWS, _ROWS_A_GROUP = 25, 5
_NEEDS = {"required": "Req.", "optional": "Opt.", "duties": "Duty", "elsewhere": "Else"}
_LEGEND = (
    "An ad counts once: as required (Req.), else optional (Opt.), else named only in the duties (Duty), else named "
    "only elsewhere (Else)."
)


@app.command()
def top(
    inputs: questions.Inputs,
    kind: Annotated[
        list[str] | None,
        option(
            "What", "tool, hard, soft, language, qualification or benefit; by default all skills.", metavar="KIND,..."
        ),
    ] = None,
    section: Annotated[
        list[str] | None,
        option("What", "Only mentions in company, job, requirements, offer or other.", metavar="LABEL,..."),
    ] = None,
    need: Annotated[
        list[str] | None, option("What", "Only required, optional, duties or elsewhere.", metavar="NEED,...")
    ] = None,
    skill: Annotated[
        list[str] | None, option("What", "Follow these skills through every group.", metavar="NAME,...")
    ] = None,
    rollup: Annotated[
        str | None, option("What", "Count kinds or ESCO groups in place of single skills.", metavar="kind|esco")
    ] = None,
    distinctive: Annotated[bool, option("What", "Rank by what sets each group apart.", "--distinctive")] = False,
    by: questions.By = None,
    where: questions.Where = None,
    language: questions.Language = None,
    weight: questions.Weight = None,
    employer: questions.Employer = None,
    output: questions.TableFile = None,
    limit: Annotated[
        int | None,
        option(
            "Output",
            "The most skills a group: 25, or 5 with --by, 100 with --matrix, all in a file.",
            "--limit",
            "-n",
            metavar="N",
        ),
    ] = None,
    matrix: Annotated[
        bool, option("Output", "Save a row for each ad, and a 0/1 column for each skill.", "--matrix")
    ] = False,
    names: questions.NameLanguage = "en",
    text: questions.TextColumns = None,
    encoding: questions.Encoding = None,
) -> None:
    """Show the share of ads that ask for each skill or offer each benefit."""
    if matrix and (distinctive or not output):
        raise InputError("--matrix needs -o FILE.csv or -o FILE.parquet, and does not go with --distinctive")
    from jobsift.answers.matrix import DEFAULT_COLUMNS, build_matrix
    from jobsift.answers.ranking import Question

    questions.check_table_files(inputs, output)
    question = Question(kind=kind, section=section, need=need, skill=skill, rollup=rollup, names=names)
    with questions.sample_of(inputs, where, language, weight, employer, text, encoding) as sample:
        if output and matrix:
            questions.save(build_matrix(sample, question, by, DEFAULT_COLUMNS if limit is None else limit), output)
        elif output:
            groups = sample.groups(by)
            questions.save(groups.describe(question.rank(sample, groups, limit, distinctive).drop("item")), output)
        else:
            groups = sample.groups(by)
            if limit is None:
                limit = _ROWS_A_GROUP if by and not skill else _ROWS
            rows = question.rank(sample, groups, limit, distinctive, questions.shown_groups(groups)["index"])
            _show(groups.describe(rows), distinctive)
            questions.print_groups(groups)
        for note in sample.notes():
            say(safe_line(note)) if output else questions.print_note(note)


def _show(rows: "pl.DataFrame", distinctive: bool) -> None:
    # A terminal has room for one thing beside the share: the other groups, the number an ad, or how it is asked for.
    if distinctive:
        headers, legend = ["Others"], "Others: the share in all other groups together."
    elif "per_ad" in rows.columns:
        headers, legend = ["Per ad", "95% CI"], "Per ad: the mean number of different ones that an ad names."
    else:
        headers, legend = [*_NEEDS.values()], _LEGEND if "required" in rows.columns else "An ad counts once."

    def details(row: dict[str, Any]) -> list[str]:
        if distinctive:
            return [percent(row["others"])]
        if "per_ad" in row:
            ends = "n/a" if row["per_ad_low"] is None else f"{row['per_ad_low']:.1f}-{row['per_ad_high']:.1f}"
            return [f"{row['per_ad']:.1f}", ends]
        return [percent(row.get(need)) if need != "elsewhere" or named_elsewhere else "" for need in _NEEDS]

    named_elsewhere = "elsewhere" in rows.columns and (rows["elsewhere"] > 0).any()
    questions.print_table(
        "What sets each group apart, in % of its ads" if distinctive else "Named most often, in % of ads",
        ["Name", *questions.SHARE_HEADERS, *headers],
        questions.share_rows(rows, "name", details),
    )
    questions.print_note(legend)
    print()
