"""Links job titles to occupations.

A title says much besides the occupation, so the best label is the weightiest one that the title holds in full, and
whose role ("nurse", "-entwickler") is the title's own. Labels alone often get the level or the field wrong, so the
ISCO group is estimated first, and the occupation is the best label within it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from jobsift.meaning.names.spelling import stem
from jobsift.meaning.taxonomy.groups import GroupModel, compare, describe, group_number
from jobsift.meaning.taxonomy.lexicon import Floats, Lexicon, Postings, Splitter, count_stems, words
from jobsift.meaning.taxonomy.sources import Entry, Listing
from jobsift.meaning.taxonomy.wording import listed, pairs, rows

LEAST_SCORE = 0.1
# A title that is an occupation's name or a bundled title, and nothing else, needs no estimate of its group.
_EXACT = 0.95
# The occupation that has this among its bundled titles stands in, with this score, where no label of its group fits.
_ANY_TITLE, _STAND_IN_SCORE = "*", 0.2
_LONGEST_TITLE = 200
_BREAK = re.compile(r"[,;|()\[\]]|:\s|\s[-–—]|[-–—]\s(?!und|oder|&|/)")
_EMPLOYER = re.compile(rf"^[^:]*\b(?:{'|'.join(listed('titles', 'company'))})\b\.?: ", re.IGNORECASE)
_PREPOSITIONS = frozenset(listed("titles", "prepositions"))
_PART_WEIGHTS = (1.0, 0.7, 0.5)
_FAR = 0.85
_ROLE_WEIGHT, _PROFESSION_WEIGHT = 1.5, 3
_ABBREVIATION = re.compile(r"\b(\w)&(\w)\b")  # "M&A"
_ENDINGS = pairs("titles", "endings")
_ENDING = re.compile(f"({'|'.join(_ENDINGS)})$")
_SAME = {stem(word): stem(same) for word, same in pairs("titles", "same").items()}
_EMPTY, _ROLES, _NO_ROLES = (frozenset(map(stem, listed("titles", key))) for key in ("empty", "roles", "no_roles"))
_PROFESSIONS = frozenset(map(stem, listed("titles", "professions")))
_ROLE_ENDINGS = tuple(ending.removesuffix("e") for ending in listed("titles", "role_endings"))
# How far each kind of label is trusted. ESCO's aliases include many narrower and merely related jobs.
_BUNDLED, _NAME, _ALIAS = 1.0, 0.92, 0.72
# What is left of a label's score when its role is not the title's.
_OTHER_ROLE, _NO_ROLE, _ABSENT_ROLE = 0.6, 0.55, 0.45


class OccupationIndex(Struct):
    entries: list[Entry]
    stems: dict[str, int]
    postings: Postings
    roles: list[str]  # of each label, or ""
    trust: list[float]
    stand_ins: list[int]

    @classmethod
    def build(cls, listing: Listing) -> "OccupationIndex":
        labels = list(_labels(listing))
        parts = [_parts(label) for _, label, _ in labels]
        stems = count_stems(_stem, (part for label in parts for part in label))
        split = Splitter(_stem, stems)
        kept: dict[tuple[frozenset[str], str], tuple[int, float]] = {}
        for (owner, _, trust), label in zip(labels, parts, strict=True):
            weights, role = _read(label, split)
            if weights and trust > kept.get((frozenset(weights), role), (0, 0.0))[1]:
                kept[frozenset(weights), role] = owner, trust
        postings = Postings.build([(owner, sorted(terms)) for (terms, _), (owner, _) in kept.items()], _weigh)
        roles, trusts = [role for _, role in kept], [trust for _, trust in kept.values()]
        stand_ins = [owner for owner, label, _ in labels if label == _ANY_TITLE]
        return cls(listing.entries, stems, postings, roles, trusts, stand_ins)


class Reading(NamedTuple):
    """What a title says: the labels that share a term with it, and the evidence for its group."""

    owners: NDArray[np.int32]
    scores: Floats
    likeness: Floats
    features: dict[str, float]


class OccupationLinker:
    def __init__(self, index: OccupationIndex) -> None:
        self.entries = index.entries
        self.groups = np.array([group_number(entry.group) for entry in index.entries], np.int32)
        self._split = Splitter(_stem, index.stems)
        self._lexicon = Lexicon(index.postings)
        self._role_numbers = {role: number for number, role in enumerate(dict.fromkeys(["", *index.roles]))}
        self._roles = np.array([self._role_numbers[role] for role in index.roles], np.int32)
        self._trust = np.array(index.trust)
        self._stand_ins = np.array(index.stand_ins, np.int32)
        self._stand_in_scores = np.full(len(index.stand_ins), _STAND_IN_SCORE)
        self._floors = compare(self.groups[self._stand_ins], self._stand_in_scores)[0]
        self.link = lru_cache(1 << 16)(self._link)

    def read(self, title: str) -> Reading:
        parts = _parts(_EMPLOYER.sub("", title[:_LONGEST_TITLE]))
        places, role = _read(parts, self._split)
        owners, scores = self._match(places, role)
        likeness = compare(self.groups[owners], scores)
        stems = [_stem(word) for part in parts for word in part]
        return Reading(owners, scores, likeness, describe(stems, places, role, likeness))

    def rank(self, title: str) -> Iterator[tuple[int, float]]:
        """Entries by their place in `entries`, best first, with scores from 0 to 1."""
        owners, scores, likeness, features = self.read(title)
        if not len(owners):
            return
        if likeness[0].max() < _EXACT:
            chances = GroupModel.bundled().chances(features, likeness)
            owners = np.concatenate([owners, self._stand_ins])
            scores = np.concatenate([scores, self._stand_in_scores])
            groups = self.groups[owners]
            # Groups rank by their chance alone, and the winner's resemblance to the title scales all scores.
            tops = np.maximum(likeness[0], self._floors)[groups]
            scores *= np.sqrt(chances)[groups] / tops
            scores *= tops[scores.argmax()]
        while scores[place := scores.argmax()] > 0:
            yield int(owners[place]), float(scores[place])
            scores[owners == owners[place]] = 0

    def _link(self, title: str) -> tuple[Entry, float] | None:
        owner, score = next(self.rank(title), (0, 0.0))
        return (self.entries[owner], score) if score >= LEAST_SCORE else None

    def _match(self, places: dict[str, float], role: str) -> tuple[NDArray[np.int32], Floats]:
        labels, terms, holds = self._lexicon.shared(places)
        weights = np.array([self._lexicon.weight(term) for term in terms])[:, None]
        placed = weights * np.array(list(places.values()))[:, None]
        fit = np.full(len(self._role_numbers), _ABSENT_ROLE)
        fit[[self._role_numbers[term] for term in terms if term in self._role_numbers]] = _OTHER_ROLE
        fit[0] = _NO_ROLE
        if role in self._role_numbers:
            fit[self._role_numbers[role]] = 1
        held = (holds * np.sqrt(weights * placed)).sum(axis=0) / self._lexicon.masses[labels]
        placed[[term == role for term in terms]] *= _PROFESSION_WEIGHT if role in _PROFESSIONS else _ROLE_WEIGHT
        explained = (holds * placed).sum(axis=0) / (placed.sum() or 1)
        scores = explained * held**2 * held * fit[self._roles[labels]] * self._trust[labels]
        return self._lexicon.owners[labels], np.sqrt(scores)


def bundled_titles(entries: list[Entry]) -> Iterator[tuple[int, str]]:
    """The titles of titles.tsv, each with the place of its entry."""
    places = {entry.uri: place for place, entry in enumerate(entries)}
    for _, uri, titles in rows("titles.tsv"):
        for title in titles.split("|") if uri in places else ():
            for choice in product(*(word.split("/") for word in title.split())):
                yield places[uri], " ".join(choice)


def _labels(listing: Listing) -> Iterator[tuple[int, str, float]]:
    yield from ((place, title, _BUNDLED) for place, title in bundled_titles(listing.entries))
    for place, (names, aliases) in enumerate(zip(listing.names, listing.aliases, strict=True)):
        # A name is given in both genders: "Koch/Köchin".
        yield from ((place, form, _NAME) for name in names for form in name.split("/"))
        yield from ((place, alias, _ALIAS) for alias in aliases)


def _parts(title: str) -> list[list[str]]:
    return [words(part) for part in _BREAK.split(_ABBREVIATION.sub(r"\1\2", title).replace("(in)", ""))]


def _read(parts: list[list[str]], split: Splitter) -> tuple[dict[str, float], str]:
    """Each term with the weight of its place in the title, and the title's role."""
    places: dict[str, float] = {}
    role, number = "", 0
    for part in parts:
        known = len(places)
        for is_preposition, phrase in groupby(part, _PREPOSITIONS.__contains__):
            stems = split(word for word in phrase if not is_preposition and _stem(word) not in _EMPTY)
            terms = [_SAME.get(term, term) for term in stems if term not in _EMPTY and not term.isdigit()]
            last = max((place for place, term in enumerate(terms) if _is_role(term)), default=-1)
            for place, term in enumerate(terms):
                # An "HR data analyst" is a data analyst first.
                weight = _PART_WEIGHTS[min(number, len(_PART_WEIGHTS) - 1)] * (_FAR if place < last - 1 else 1)
                places[term] = max(weight, places.get(term, 0))
            role = role or (terms[last] if last >= 0 else "")
        number += len(places) > known
    return places, role


@lru_cache(1 << 17)
def _stem(word: str) -> str:
    return stem(_ENDING.sub(lambda match: _ENDINGS[match[1]], word))


def _is_role(term: str) -> bool:
    return (
        term in _ROLES
        or term in _PROFESSIONS
        or (len(term) > 4 and term.endswith(_ROLE_ENDINGS) and term not in _NO_ROLES)
    )


def _weigh(term: str, rarity: float) -> float:
    """Rare words must not outweigh the common ones that name most jobs."""
    return float(rarity**0.5)
