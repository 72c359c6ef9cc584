"""Names, taxonomies and values."""

from collections.abc import Sequence
from os import PathLike

from jobsift.ad import Ad


class Interpreter:
    """Gives the spans of labelled ads their meaning, in place."""

    def __init__(self, taxonomy: str | PathLike[str] | None = None) -> None:
        self.taxonomy = taxonomy

    def __call__(self, ads: Sequence[Ad]) -> None:
        pass
