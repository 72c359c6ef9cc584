"""`jobsift train-syntax`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import InputError


@app.command("train-syntax")
def train_syntax(
    labelled: Annotated[list[Path], Argument(help="Records with skills. About 100 ads a language are enough.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write the vocabulary to.")],
    unlabelled: Annotated[
        list[str] | None,
        Option("--unlabelled", "-u", metavar="INPUT", help="Ads in any format that analyze reads. Can be repeated."),
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the unlabelled ads here, as records with their new labels.")
    ] = None,
    text: Annotated[str | None, Option(metavar="COLUMN,...", help="The unlabelled ads' text columns.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The unlabelled files' encoding.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The language of all ads.")] = None,
    parser: Annotated[
        list[str] | None, Option(metavar="[LANG=]PIPELINE", help="A spaCy pipeline in place of the small one.")
    ] = None,
    cache: Annotated[Path | None, Option(metavar="DIR", help="Keep the parses here, not in the output folder.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes that parse. By default, one for each core.")] = None,
) -> None:
    """Learn a skill vocabulary from a few labelled ads, and expand it along the syntax of unlabelled ones.

    A run that was broken off is resumed by the same command.
    """
    from jobsift import files
    from jobsift.training.syntax import train

    if export and not unlabelled:
        raise InputError("--export writes the unlabelled ads: name them with --unlabelled")
    writer = files.Writer(export)
    files.find_sources([*labelled, *(unlabelled or ())], export)  # a missing input, or one that --export would replace
    records = [ad for path in labelled for ad in files.read_records(path, own_kinds=True)]
    columns = [name.strip() for name in text.split(",")] if text else None
    ads = files.read_ads(unlabelled, columns, encoding=encoding, notify=say) if unlabelled else ()
    results = train.train_syntax(
        records, ads, output, parsers=parser or (), language=language, parses=cache, jobs=jobs, report=say
    )
    if export:
        writer.write(results)
    say(f"Use it with: jobsift analyze --skills {output} ...")
