"""`jobsift report`: one page that answers the usual questions."""

from pathlib import Path
from typing import Annotated

from jobsift.cli import questions
from jobsift.cli.app import app
from jobsift.cli.questions import option
from jobsift.cli.terminal import safe_line, say


@app.command()
def report(
    inputs: questions.Inputs,
    output: Annotated[Path, option("Output", "The HTML file.", "--output", "-o", metavar="FILE.html")],
    title: Annotated[str | None, option("Output", "The page's heading.", "--title", metavar="TEXT")] = None,
    examples: Annotated[
        int | None,
        option("Output", "Ads to show with their text; by default 3. With 0, the page holds no ad.", metavar="N"),
    ] = None,
    names: questions.NameLanguage = "en",
    by: Annotated[
        str | None,
        option(
            "Ads", "Compare this column's groups; by default occupations, employers or languages.", metavar="COLUMN"
        ),
    ] = None,
    date: Annotated[
        str | None, option("Ads", "The dates for the trend; a usual name is found unaided.", metavar="COLUMN[:PERIOD]")
    ] = None,
    where: questions.Where = None,
    language: questions.Language = None,
    weight: questions.Weight = None,
    employer: questions.Employer = None,
    text: questions.TextColumns = None,
    encoding: questions.Encoding = None,
) -> None:
    """Write one HTML page with charts of skills, benefits, pay, groups and trends. It opens offline."""
    from jobsift.answers.reporting import DEFAULT_EXAMPLES, SUFFIXES
    from jobsift.answers.reporting.page import Outline, write_page
    from jobsift.answers.sources import check_output

    check_output(inputs, output, SUFFIXES)
    examples = DEFAULT_EXAMPLES if examples is None else examples
    outline = Outline(sources=inputs, by=by, date=date, title=title, examples=examples, names=names)
    with questions.sample_of(inputs, where, language, weight, employer, text, encoding) as sample:
        write_page(sample, outline, output)
        for note in [*sample.notes(), f"Written to {output}."]:
            say(safe_line(note))
