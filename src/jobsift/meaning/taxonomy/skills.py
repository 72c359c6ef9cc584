"""Links phrases to a taxonomy's skills: by built-in concept, then by label, then by shared terms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from jobsift.meaning.names import Namer, concepts
from jobsift.meaning.names.spelling import stem
from jobsift.meaning.taxonomy.lexicon import Lexicon, Postings, Splitter, count_stems, words
from jobsift.meaning.taxonomy.sources import Entry, Listing
from jobsift.meaning.taxonomy.wording import listed, rows
from jobsift.text.stems import stem_words

LEAST_SCORE = 0.85
LONGEST_PHRASE = 200
_EMPTY = frozenset(listed("skills", "empty"))
_QUALIFIER = re.compile(r" \(.*\)$")  # "Python (computer programming)"
_AMBIGUOUS = -1


class Link(NamedTuple):
    place: int  # in the index's entries
    score: float


class SkillIndex(Struct):
    entries: list[Entry]
    names: list[list[str]]
    exact: dict[str, int]
    concepts: dict[str, int]
    stems: dict[str, int]
    postings: Postings

    @classmethod
    def build(cls, listing: Listing, is_esco: bool) -> "SkillIndex":
        exact: dict[str, int] = {}
        labels = []
        # An entry's name beats another's alias. A label that two entries share alike links to neither.
        for tier in _tiers(listing):
            keys: dict[str, int] = {}
            for place, label in tier:
                labels.append((place, words(label)))
                if keys.setdefault(key := exact_key(labels[-1][1]), place) != place:
                    keys[key] = _AMBIGUOUS
            exact = keys | exact
        exact.pop("", None)
        stems = count_stems(root, (label for _, label in labels))
        split = Splitter(root, stems)
        distinct = dict.fromkeys((place, tuple(sorted(set(split(_content(label)))))) for place, label in labels)
        postings = Postings.build([label for label in distinct if label[1]], lambda _, rarity: rarity)
        known = _esco_concepts(listing) if is_esco else _own_concepts(listing)
        return cls(listing.entries, listing.names, exact, known, stems, postings)


class SkillLinker:
    def __init__(self, index: SkillIndex, is_esco: bool) -> None:
        self.index = index
        self.lexicon = Lexicon(index.postings)
        self._is_esco = is_esco
        self._split = Splitter(root, index.stems)
        self.link = lru_cache(1 << 17)(self._link)

    def terms(self, phrase: list[str]) -> list[str]:
        return self._split(_content(phrase))

    def _link(self, phrase: str, concept: str | None, kind: str) -> Link | None:
        if self._is_esco and concept:
            # The tables have settled what a concept is in ESCO, and that some are nothing there.
            return Link(self.index.concepts[concept], 1) if concept in self.index.concepts else None
        if len(phrase) > LONGEST_PHRASE or (self._is_esco and kind == "qualification"):
            return None
        tidy = words(phrase)
        place = self.index.exact.get(exact_key(tidy), self.index.concepts.get(concept or ""))
        if place is not None:
            return None if place == _AMBIGUOUS else Link(place, 1)
        # A product is its name: one that is merely similar is another product.
        nearest = None if kind == "tool" else self.lexicon.nearest(self.terms(tidy), LEAST_SCORE)
        return Link(*nearest) if nearest else None


def exact_key(phrase: list[str]) -> str:
    return "".join(map(stem, phrase))


@lru_cache(1 << 17)
def root(word: str) -> str:
    """What "manage" and "management", or "beraten" and "Beratung", have in common. Ads mix both languages."""
    return stem_words(stem_words([word], "en"), "de")[0].replace("iz", "is") if len(word) > 3 else word


def _content(phrase: list[str]) -> list[str]:
    return [word for word in phrase if word not in _EMPTY]


def _tiers(listing: Listing) -> Iterator[list[tuple[int, str]]]:
    names = [(place, name) for place, names in enumerate(listing.names) for name in names]
    yield names
    yield [(place, _QUALIFIER.sub("", name)) for place, name in names if _QUALIFIER.search(name)]
    yield [(place, alias) for place, aliases in enumerate(listing.aliases) for alias in aliases]


def _esco_concepts(listing: Listing) -> dict[str, int]:
    places = {entry.uri: place for place, entry in enumerate(listing.entries)}
    uris = {concept: uri for _, uri, covered in rows("covering.tsv") for concept in covered.split()}
    uris |= {concept.id: concept.uri for concept in concepts().values() if concept.uri}
    return {concept: places[uri] for concept, uri in uris.items() if uri in places}


def _own_concepts(listing: Listing) -> dict[str, int]:
    """An entry that is a built-in concept takes all that concept's spellings, in both languages."""
    namer = Namer()
    known: dict[str, int] = {}
    for labels in listing.names, listing.aliases:
        for place, entry in enumerate(listing.entries):
            for label in labels[place]:
                if concept := namer.name(label, entry.kind or "any").concept:
                    known.setdefault(concept, place)
    return known
