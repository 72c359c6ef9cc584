"""`jobsift plot`: each section's probability along one ad."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jobsift.cli import options
from jobsift.cli.app import app
from jobsift.cli.terminal import say
from jobsift.errors import InputError

if TYPE_CHECKING:
    from jobsift.ad import Ad


@app.command()
def plot(
    input: Annotated[str, Argument(metavar="INPUT", help="A file of ads, or -. Labelled records add gold sections.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.svg", help="By default, standard output.")
    ] = None,
    ad_id: Annotated[str | None, Option("--ad", metavar="ID", help="The ad to draw; by default the first.")] = None,
    text: Annotated[str | None, Option(metavar="COLUMN,...", help="The column or columns that hold the ad.")] = None,
    id: Annotated[str | None, Option(metavar="COLUMN", help="The column that holds the ad's id.")] = None,
    model: options.Model = None,
    sections: options.Sections = None,
    language: options.Language = None,
) -> None:
    """Draw each section's probability along one ad, as SVG."""
    if output and output.suffix.lower() != ".svg":
        raise InputError(f"the output must be an .svg file, got {output}")
    from jobsift.analyzer import Analyzer
    from jobsift.files import replacing
    from jobsift.window.figure import draw_curves

    given = _read(input, ad_id, text, id)
    ad, curves = Analyzer(model, sections=sections, language=language).with_curves(given)
    if ad.error or curves is None:
        raise InputError(f"cannot draw {ad.id or input}: {ad.error or 'the model finds no sections'}")
    svg = (draw_curves(ad, curves, given.sections) + "\n").encode()
    if output is None:
        sys.stdout.buffer.write(svg)
        return
    with replacing(output) as scratch:
        scratch.write_bytes(svg)
    say(f"Drew {ad.id or input} in {output}.")


def _read(input: str, ad_id: str | None, text: str | None, id: str | None) -> "Ad":
    from jobsift.files import holds_results, read_ads, read_records

    if not (text or id) and holds_results(input):
        ads = read_records(input, own_kinds=True)
    else:
        ads = read_ads([input], [name.strip() for name in text.split(",")] if text else None, id)
    for ad in ads:
        if ad_id in (None, ad.id):
            return ad
    raise InputError(f"{input} holds no ad" + ("" if ad_id is None else f" with the id {ad_id!r}"))
