"""`jobsift link`: phrases, sentences or titles in, taxonomy entries out."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

from typer import Argument, Option

from jobsift.cli.app import app
from jobsift.cli.terminal import progress, say
from jobsift.errors import InputError, JobsiftError

if TYPE_CHECKING:
    from jobsift.ad import Ad
    from jobsift.files import Source
    from jobsift.meaning.taxonomy.evidence import SentenceModel
    from jobsift.meaning.taxonomy.ranker import Match

_LISTS = ("", ".txt", ".lst")


@app.command()
def link(
    source: Annotated[
        str, Argument(metavar="INPUT", help="A text file with one item a line, a table, JSON Lines, or - for a pipe.")
    ],
    taxonomy: Annotated[Path, Option(metavar="PATH", help="An ESCO download or a CSV file to link to.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="OUT", help="A .jsonl file.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="The most matches to give for an item.")] = 5,
    titles: Annotated[bool, Option("--titles", help="The items are job titles: link them to occupations.")] = False,
    encoder: Annotated[
        str | None,
        Option(
            metavar="NAME|DIR|none",
            help="The sentence model. By default a multilingual MiniLM, if the link extra is installed.",
        ),
    ] = None,
    text: Annotated[str | None, Option(metavar="COLUMN", help="The column that holds the items.")] = None,
    id: Annotated[str | None, Option(metavar="COLUMN", help="The column that holds their ids.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as windows-1252.")] = None,
) -> None:
    """Link phrases and sentences to a taxonomy's skills, or titles to its occupations."""
    from jobsift import files
    from jobsift.meaning.taxonomy import Taxonomy
    from jobsift.meaning.taxonomy.ranker import SkillRanker, TitleRanker
    from jobsift.meaning.taxonomy.wording import listed

    output = None if output == Path("-") else output
    if output and output.suffix.lower() not in (".jsonl", ".ndjson", ""):
        raise InputError(f"-o must be a .jsonl file, got {output}")
    if titles and encoder not in (None, "none"):
        raise InputError("--encoder is for skills, and titles are linked by their words")
    sources = files.find_sources([source], output)
    names = listed("titles" if titles else "skills", "columns")
    items = (item for one in sources for item in _items(one, names, text, id, encoding))
    loaded = Taxonomy(taxonomy)
    rank = TitleRanker(loaded, top) if titles else SkillRanker(loaded, _model(encoder), top)
    count = linked = 0
    with _writing(output) as file, progress("Linking", total=None) as advance:
        for item in items:
            record = _record(item, rank)
            file.write(files.encode_json(record) + b"\n")
            count, linked = count + 1, linked + bool(record["matches"])
            advance(1)
        if not count:
            raise InputError(f"{source} holds nothing to link")
    say(f"Linked {linked:,} of {count:,} to {loaded.name}." + (f" Written to {output}." if output else ""))


def _items(
    source: "Source", names: Sequence[str], text: str | None, id: str | None, encoding: str | None
) -> Iterator["Ad"]:
    from jobsift import files
    from jobsift.ad import Ad
    from jobsift.files.columns import ColumnError

    if source.path is None or source.path.suffix.lower() in _LISTS:
        with source.open() as file:
            source.data, source.path = file.read(), None
        try:
            lines = source.data.decode(encoding or "utf-8").removeprefix("\ufeff").splitlines()
        except (UnicodeError, LookupError) as error:
            raise InputError(f"cannot read {source.name} ({error}): name its encoding with --encoding") from None
        if not (text or id or source.data.lstrip().startswith(b'{"')):
            yield from (Ad(id=str(number), text=line.strip()) for number, line in enumerate(lines, 1) if line.strip())
            return
    # The readers look for prose, so short items are first sought by their column's name.
    for name in () if text else names:
        with suppress(ColumnError):
            yield from (row.to_ad() for row in files.read_rows([source], [name], id, encoding, say))
            return
    yield from (row.to_ad() for row in files.read_rows([source], [text] if text else None, id, encoding, say))


def _record(item: "Ad", rank: Callable[[str], list["Match"]]) -> dict[str, Any]:
    """One bad item gets an error in its record, and does not end the run."""
    record: dict[str, Any] = {"id": item.id, "text": item.text, "matches": []}
    try:
        return record | ({"error": item.error} if item.error else {"matches": rank(item.text or "")})
    except InputError as error:
        return record | {"error": str(error)}


def _model(name: str | None) -> "SentenceModel | None":
    if name == "none":
        return None
    try:
        from jobsift.meaning.taxonomy.encoder import DEFAULT_MODEL, Encoder

        model = Encoder(name or DEFAULT_MODEL)
    except JobsiftError as error:
        if name:
            raise
        say(f"Linking by shared words alone. {error}")
        return None
    say(f"Linking with {name or DEFAULT_MODEL}. Its first run on a taxonomy takes up to a minute.")
    return model


@contextmanager
def _writing(output: Path | None) -> Iterator[BinaryIO]:
    from jobsift.files import replacing

    if output is None:
        yield sys.stdout.buffer
        return
    with replacing(output) as scratch, scratch.open("wb") as file:
        yield file
