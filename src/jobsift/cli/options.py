"""The options that choose an analyzer, shared by the commands that run one."""

from pathlib import Path
from typing import Annotated

from typer import Option

_PANEL = "Analyzer"

Model = Annotated[
    Path | None, Option(metavar="DIR", help="A trained tagger in place of the bundled one.", rich_help_panel=_PANEL)
]
Sections = Annotated[
    str | None, Option(metavar="window|DIR", help="Another method for the sections.", rich_help_panel=_PANEL)
]
Skills = Annotated[
    str | None, Option(metavar="syntax|confidence|DIR", help="Another method for the skills.", rich_help_panel=_PANEL)
]
Taxonomy = Annotated[
    Path | None, Option(metavar="PATH", help="An ESCO download or a CSV file to link to.", rich_help_panel=_PANEL)
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="The ads' language, in place of detecting it.", rich_help_panel=_PANEL)
]
