"""`jobsift serve`."""

from typing import Annotated

from typer import Option

from jobsift.cli import options
from jobsift.cli.app import app
from jobsift.cli.terminal import say


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. By default only this computer can connect.")
    ] = "127.0.0.1",
    model: options.Model = None,
    sections: options.Sections = None,
    skills: options.Skills = None,
    taxonomy: options.Taxonomy = None,
    language: options.Language = None,
) -> None:
    """Run a web page and a JSON API on this computer."""
    from jobsift import web
    from jobsift.analyzer import Analyzer

    web.serve(Analyzer(model, sections=sections, skills=skills, taxonomy=taxonomy, language=language), host, port, say)
