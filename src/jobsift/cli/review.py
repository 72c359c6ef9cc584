"""`jobsift pick` and `jobsift import-labels`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from jobsift.cli import options
from jobsift.cli.app import app
from jobsift.cli.terminal import progress, say
from jobsift.errors import InputError

# Among this many random ads there are plenty of doubtful ones, and the model reads them in under a minute.
CANDIDATES = 10_000


@app.command()
def pick(
    inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Ads, in any form that analyze reads.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Tasks for Label Studio (.json), or records (.jsonl).")
    ],
    count: Annotated[int, Option("--count", "-n", min=1, max=CANDIDATES // 2, metavar="N", help="How many.")] = 50,
    random: Annotated[bool, Option("--random", help="Draw a random sample, for an audit.")] = False,
    skip: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Records that are already corrected. Can be repeated.")
    ] = None,
    only: Annotated[Literal["sections", "skills"] | None, Option(help="Correct this part alone.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another number draws other ads.")] = 0,
    text: Annotated[str | None, Option(metavar="COLUMN,...", help="The columns that hold the text.")] = None,
    id: Annotated[str | None, Option(metavar="COLUMN", help="The column that identifies an ad.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as windows-1252.")] = None,
    model: options.Model = None,
    language: options.Language = None,
) -> None:
    """Choose ads to correct: those the model is least sure of, or a random sample."""
    from jobsift import files
    from jobsift.ad import Ad
    from jobsift.analyzer import Analyzer
    from jobsift.training import review

    if output.suffix not in (".json", ".jsonl"):
        raise InputError(f"the output must end in .json (Label Studio) or .jsonl (records), got {output}")
    _protect(output, skip or [])
    done = [ad for path in skip or () for ad in files.read_records(path, own_kinds=True)]
    analyzer = Analyzer(model, language=language)
    columns = [column.strip() for column in text.split(",")] if text else None
    sources = files.find_sources(inputs, output)
    rows = review.draw(files.read_rows(sources, columns, id, encoding, notify=say), CANDIDATES, seed)
    with progress("Reading", total=len(rows)) as advance:

        def candidates() -> Iterator[Ad]:
            for row in rows:
                advance(1)
                yield row.to_ad()

        ads = (review.random_sample if random else review.least_sure)(candidates(), count, analyzer, done)
    if len(ads) < count:
        say(f"The input has fewer than {count:,} ads that can be picked.")
    if output.suffix == ".jsonl":
        files.Writer(output).write(ads)
        say(f"Records written to {output}: {len(ads):,}.")
    else:
        config = review.write_tasks(ads, output, only)
        say(f"Tasks written to {output}: {len(ads):,}. Their labelling config is {config}.")


@app.command()
def import_labels(
    export: Annotated[Path, Argument(metavar="EXPORT", help="Label Studio's JSON export of tasks from pick.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The corrected ads as records (.jsonl).")],
    kind: Annotated[list[str] | None, Option(metavar="NAME", help="A label of your own. Can be repeated.")] = None,
) -> None:
    """Read corrections from Label Studio as records, for train and evaluate."""
    from jobsift.files import Writer
    from jobsift.training.review import read_corrections

    _protect(output, [export])
    writer = Writer(output)
    corrections = read_corrections(export, kind or ())
    for fault in corrections.faults:
        say(fault)
    if corrections.faults:
        raise InputError("nothing was written: correct these tasks in Label Studio, and export again")
    writer.write(corrections.ads)
    say(f"Corrected ads written to {output}: {len(corrections.ads):,}.")
    if corrections.unfinished:
        say(f"Tasks left out because they were skipped or not submitted: {corrections.unfinished:,}.")
    if corrections.repeated:
        say(
            f"Tasks with several annotations, of which the ground truth or the latest counts: {corrections.repeated:,}."
        )


def _protect(output: Path, inputs: list[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is also an input: choose another output")
