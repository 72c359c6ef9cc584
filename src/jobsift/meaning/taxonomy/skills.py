"""Links phrases to a taxonomy's skills: by built-in concept, by label, by shared terms, or by their last words."""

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

LEAST_SCORE = 0.8
LONGEST_PHRASE = 200
_EMPTY = frozenset(listed("skills", "empty"))
_HEADS = frozenset(map(stem, listed("skills", "heads")))
_PREPOSITIONS = frozenset(listed("titles", "prepositions"))
_LONGEST_KIND = 4  # words
_HEAD_SCORE = 0.7
_QUALIFIER = re.compile(r" \(.*\)$")  # "Python (computer programming)"
_AMBIGUOUS = -1
_COMMON = 8  # labels with a word


class Link(NamedTuple):
    place: int  # in the index's entries
    score: float


class SkillIndex(Struct):
    entries: list[Entry]
    exact: dict[str, int]
    concepts: dict[str, int]
    stems: dict[str, int]
    postings: Postings
    anchors: list[list[str]]  # the rarest term in each of an entry's names

    @classmethod
    def build(cls, listing: Listing, is_esco: bool) -> "SkillIndex":
        names, bare_names, aliases = ([(place, words(label)) for place, label in tier] for tier in _tiers(listing))
        labels = [*names, *bare_names, *aliases]
        stems = count_stems(root, (label for _, label in labels))
        if is_esco:  # which has "control" for robotic components, and "data" for statistics
            aliases = [(place, label) for place, label in aliases if len(label) != 1 or stems[root(label[0])] < _COMMON]
        # An entry's name beats another's alias.
        exact = _keys(aliases) | _keys(bare_names) | _keys(names)
        split = Splitter(root, stems)
        distinct = dict.fromkeys((place, tuple(sorted(set(split(_content(label)))))) for place, label in labels)
        postings = Postings.build([label for label in distinct if label[1]], lambda _, rarity: rarity)
        anchors: list[list[str]] = [[] for _ in listing.entries]
        weight = Lexicon(postings).weight
        for place, name in names:
            anchors[place] += sorted(split(_content(name)), key=weight)[-1:]
        known = _esco_concepts(listing) if is_esco else _own_concepts(listing)
        return cls(listing.entries, exact, known, stems, postings, anchors)


class SkillLinker:
    def __init__(self, index: SkillIndex, is_esco: bool) -> None:
        self.index = index
        self.lexicon = Lexicon(index.postings)
        self._is_esco = is_esco
        self._namer = Namer()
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
        if kind == "tool":  # a product that is merely similar is another product
            return None
        return self._similar(self.terms(tidy)) or (self._by_head(tidy, kind) if self._is_esco else None)

    def _similar(self, terms: list[str]) -> Link | None:
        # One stem is too little ("sourcing" is not "source"), and so is being like one of an entry's many aliases.
        nearest = self.lexicon.nearest(terms, LEAST_SCORE) if len(terms) > 1 else None
        is_anchored = nearest and any(anchor in terms for anchor in self.index.anchors[nearest[0]])
        return Link(*nearest) if nearest and is_anchored else None

    def _by_head(self, phrase: list[str], kind: str) -> Link | None:
        """Take "outbound lead generation" as a kind of lead generation."""
        for start in range(1, len(phrase)) if len(phrase) <= _LONGEST_KIND else ():
            head = phrase[start:]
            if phrase[start - 1] in _PREPOSITIONS or (len(head) == 1 and stem(head[0]) not in _HEADS):
                break
            if concept := self._namer.name(" ".join(head), kind).concept:
                return Link(self.index.concepts[concept], _HEAD_SCORE) if concept in self.index.concepts else None
        return None


def exact_key(phrase: list[str]) -> str:
    return "".join(map(stem, phrase))


@lru_cache(1 << 17)
def root(word: str) -> str:
    """What "manage" and "management", or "beraten" and "Beratung", have in common. Ads mix both languages."""
    return stem_words(stem_words([word], "en"), "de")[0].replace("iz", "is") if len(word) > 3 else word


def _content(phrase: list[str]) -> list[str]:
    return [word for word in phrase if word not in _EMPTY]


def _keys(labels: list[tuple[int, list[str]]]) -> dict[str, int]:
    """A label that two entries share links to neither."""
    keys: dict[str, int] = {}
    for place, label in labels:
        if (key := exact_key(label)) and keys.setdefault(key, place) != place:
            keys[key] = _AMBIGUOUS
    return keys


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
