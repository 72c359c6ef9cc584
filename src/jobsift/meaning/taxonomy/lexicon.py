"""Labels as sets of weighted terms, with an inverted index to find those that share terms with a phrase."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from jobsift.meaning.names.spelling import tidy
from jobsift.meaning.taxonomy.wording import listed

Floats = NDArray[np.float64]

_WORD = re.compile(r"\w[\w+#]*")
_SHORTEST_PART = 4
_LONGEST_WORD = 48
_JOINTS = ("", *listed("compounds", "joints"))
_SHORT_PARTS = frozenset(listed("compounds", "short_parts"))


def words(text: str) -> list[str]:
    return _WORD.findall(tidy(text).replace("'s", "").replace("co ordinat", "coordinat"))


class Splitter:
    """Turns words into terms: stems, with compounds divided into the parts that the taxonomy uses."""

    def __init__(self, stem: Callable[[str], str], counts: Mapping[str, int]) -> None:
        self._stem, self._counts = stem, counts
        self._parts = lru_cache(1 << 16)(self._split)

    def __call__(self, phrase: Iterable[str]) -> list[str]:
        return [term for word in phrase for term in self._parts(word)]

    def _split(self, word: str) -> tuple[str, ...]:
        """Divide a word where its parts are commoner than the whole (Koehn and Knight's rule)."""
        whole = self._stem(word)
        best, cut = float(self._counts.get(whole, 0)) ** 2, None
        for place in range(_SHORTEST_PART - 1, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST_WORD else ():
            if len(last := self._stem(word[place:])) >= _SHORTEST_PART and (count := self._counts.get(last)):
                first = max((word[:place].removesuffix(joint) for joint in _JOINTS), key=self._count)
                if place < _SHORTEST_PART and first not in _SHORT_PARTS:
                    continue
                # An unknown first part is believed only of an unknown word with a long end.
                score = count * self._count(first) or (len(last) > _SHORTEST_PART) / place
                if score > best:
                    best, cut = score, (first, word[place:])
        if cut:
            return self._parts(cut[0]) + self._parts(cut[1])
        return (whole,) if whole else ()

    def _count(self, word: str) -> int:
        return self._counts.get(self._stem(word), 0) if len(word) >= _SHORTEST_PART or word in _SHORT_PARTS else 0


def count_stems(stem: Callable[[str], str], phrases: Iterable[list[str]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable(phrases)).items():
        counts[stem(word)] += count
    return dict(counts)


class Postings(Struct):
    """For each term, its weight and the labels that hold it. Arrays are bytes, so that they load in no time."""

    terms: dict[str, int]
    weights: list[float]
    bounds: list[int]
    labels: bytes
    owners: bytes  # the entry of each label
    masses: bytes  # the sum of each label's weights

    @classmethod
    def build(cls, labels: Sequence[tuple[int, Iterable[str]]], weigh: Callable[[str, float], float]) -> "Postings":
        """Index (entry, terms) pairs. `weigh` is given a term and its inverse frequency among the entries."""
        holders: dict[str, list[int]] = {}
        for number, (_, terms) in enumerate(labels):
            for term in dict.fromkeys(terms):
                holders.setdefault(term, []).append(number)
        owners = np.array([owner for owner, _ in labels], np.int32)
        entries = owners.max(initial=0) + 1
        weights, masses = [], np.zeros(len(labels))
        for term, numbers in holders.items():
            weights.append(weigh(term, math.log(1 + entries / len({labels[number][0] for number in numbers}))))
            masses[numbers] += weights[-1]
        return cls(
            {term: number for number, term in enumerate(holders)},
            weights,
            list(accumulate(map(len, holders.values()), initial=0)),
            np.fromiter(chain.from_iterable(holders.values()), np.int32).tobytes(),
            owners.tobytes(),
            masses.tobytes(),
        )


class Lexicon:
    """Searches postings."""

    def __init__(self, postings: Postings) -> None:
        self._postings = postings
        self._labels = np.frombuffer(postings.labels, np.int32)
        self._unknown = max(postings.weights, default=1)
        self.owners = np.frombuffer(postings.owners, np.int32)
        self.masses = np.frombuffer(postings.masses)

    def weight(self, term: str) -> float:
        number = self._postings.terms.get(term)
        return self._unknown if number is None else self._postings.weights[number]

    def holders(self, term: str) -> NDArray[np.int32]:
        """The labels with this term, in ascending order."""
        number = self._postings.terms.get(term)
        if number is None:
            return self._labels[:0]
        return self._labels[self._postings.bounds[number] : self._postings.bounds[number + 1]]

    def shared(self, terms: Iterable[str]) -> tuple[NDArray[np.int32], list[str], NDArray[np.bool_]]:
        """The labels that hold any of the terms, the distinct terms, and a row for each term: who holds it."""
        distinct = list(dict.fromkeys(terms))
        holders = [self.holders(term) for term in distinct]
        labels, places = np.unique(np.concatenate([self._labels[:0], *holders]), return_inverse=True)
        holds = np.zeros((len(distinct), len(labels)), np.bool_)
        holds[np.repeat(np.arange(len(distinct)), [len(found) for found in holders]), places] = True
        return labels, distinct, holds

    def nearest(self, terms: Iterable[str], least: float) -> tuple[int, float] | None:
        """The entry whose label shares the most weight with the terms, as a share of their union, if that is enough.

        `least` is high, so only labels with the rarest term need a look.
        """
        weighted = sorted(((self.weight(term), term) for term in set(terms)), reverse=True)
        if not weighted or not len(labels := self.holders(weighted[0][1])):
            return None
        shared = np.full(len(labels), weighted[0][0])
        for weight, term in weighted[1:]:
            if len(holders := self.holders(term)):
                shared += weight * (holders.take(holders.searchsorted(labels), mode="clip") == labels)
        scores = shared / (self.masses[labels] + sum(weight for weight, _ in weighted) - shared)
        best = scores.argmax()
        return (int(self.owners[labels[best]]), float(scores[best])) if scores[best] >= least else None
