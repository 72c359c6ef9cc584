"""The built-in concepts, and the index that finds them by spelling."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jobsift.meaning.names.spelling import stem, tidy


class Concept(NamedTuple):
    """A row of concepts.tsv."""

    id: str
    kind: str
    en: str
    de: str
    aliases: tuple[str, ...]
    uri: str | None

    def name(self, language: str | None = None) -> str:
        """The German name for "de", else the English one."""
        return self.de if language == "de" else self.en


@cache
def concepts() -> Mapping[str, Concept]:
    """The built-in concepts by id."""
    rows = (files(__package__) / "concepts.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {
        id: Concept(id, kind, en, de, tuple(aliases.split("|")) if aliases else (), uri or None)
        for id, kind, en, de, uri, aliases in (row.split("\t") for row in rows)
    }


class Index:
    """Concepts by their names and aliases: `exact` by the tidy words joined, `loose` by their stems joined."""

    def __init__(self, vocabulary: Sequence[Concept]) -> None:
        # One pass over all spellings takes a fraction of the time of a call for each.
        text = tidy("\t".join("|".join((concept.en, concept.de, *concept.aliases)) for concept in vocabulary))
        words = text.replace("|", " | ").replace("\t", " \t ").split(" ")
        self.exact = _by_key("".join(words), vocabulary)
        self.loose = _by_key("".join(map(stem, words)), vocabulary)


def _by_key(keys: str, vocabulary: Sequence[Concept]) -> dict[str, tuple[Concept, ...]]:
    index: dict[str, tuple[Concept, ...]] = {}
    for concept, row in zip(vocabulary, keys.split("\t"), strict=True):
        alone = (concept,)
        for key in row.split("|"):
            if (found := index.setdefault(key, alone))[-1] is not concept:
                index[key] = (*found, concept)
    index.pop("", None)
    return index


@cache
def built_in_index() -> Index:
    return Index(list(concepts().values()))
