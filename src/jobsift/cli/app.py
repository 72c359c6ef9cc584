"""The command that the subcommands add themselves to."""

import typer

app = typer.Typer(
    help="Turn German and English job ads into sections, skills and facts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass
