"""Names, taxonomies and values."""

from collections.abc import Sequence
from os import PathLike

from jobsift.ad import Ad
from jobsift.meaning.names import Namer


class Interpreter:
    """Gives the spans of labelled ads their meaning, in place."""

    def __init__(self, taxonomy: str | PathLike[str] | None = None) -> None:
        self.name: str | None = None
        self._namer = Namer()

    def __call__(self, ads: Sequence[Ad]) -> None:
        for ad in ads:
            self._namer(ad)
