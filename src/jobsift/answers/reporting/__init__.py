"""One HTML file that answers the usual questions and opens offline."""

import os
from pathlib import Path
from typing import Unpack

from jobsift.answers.sample import Selection, open_sample
from jobsift.answers.sources import Ads, FileName, check_output

DEFAULT_EXAMPLES = 3
SUFFIXES = (".html", ".htm")


def report(
    ads: Ads,
    output: FileName,
    *,
    by: str | None = None,
    date: str | None = None,
    title: str | None = None,
    examples: int = DEFAULT_EXAMPLES,
    names: str = "en",
    **selection: Unpack[Selection],
) -> Path:
    """Write the report, and return its path.

    Args:
        ads: As for `top`.
        output: The HTML file.
        by: The column whose groups are compared. By default the occupation, else the employer, else the language.
        date: The trend's date column, or "COLUMN:month", "COLUMN:quarter" or "COLUMN:year". A usual name is found.
        title: The page's heading.
        examples: How many ads to show with their text. With 0, the report holds no ad's text.
        names: "en" or "de", for the names of skills and benefits.
        selection: As for `top`.
    """
    from jobsift.answers.reporting.page import Outline, write_page

    path = Path(output)
    check_output(ads, path, SUFFIXES)
    listed = ads if isinstance(ads, list | tuple) else [ads]
    sources = [name for name in listed if isinstance(name, str | os.PathLike)]
    outline = Outline(sources=sources, by=by, date=date, title=title, examples=examples, names=names)
    with open_sample(ads, **selection) as sample:
        write_page(sample, outline, path)
    return path
