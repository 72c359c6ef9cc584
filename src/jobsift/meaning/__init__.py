"""Names, taxonomies and values."""

from collections.abc import Sequence
from os import PathLike

from jobsift.ad import Ad
from jobsift.meaning.names import Namer
from jobsift.meaning.values import read_values


class Interpreter:
    """Gives the spans of labelled ads their meaning, in place."""

    def __init__(self, taxonomy: str | PathLike[str] | None = None) -> None:
        self.name: str | None = None
        self._namer = Namer()
        self._taxonomy = None
        if taxonomy is not None:
            from jobsift.meaning.taxonomy import Taxonomy

            self._taxonomy = Taxonomy(taxonomy)
            self.name = self._taxonomy.name

    def __call__(self, ads: Sequence[Ad]) -> None:
        for ad in ads:
            self._namer(ad)
            self._namer.divide_pairs(ad)
        if self._taxonomy:
            self._taxonomy(ads)
        for ad in ads:
            read_values(ad)
