"""The τ ≥ 0.5 classifier: finds a vocabulary's skills in an ad, without a parser."""

from collections.abc import Iterator
from itertools import accumulate

from jobsift.ad import Ad, Skill
from jobsift.syntax.terms import JOINERS, TERM, fold, stretches
from jobsift.syntax.vocabulary import DEFAULT_KIND, Entry, Vocabulary


class Extractor:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._skills = {key: entry for key, entry in vocabulary.items() if entry.is_skill}
        self._beginnings: set[str] = set()
        for key in self._skills:
            while key := key.rpartition(" ")[0]:
                self._beginnings.add(key)

    def __call__(self, ad: Ad) -> list[Skill]:
        return [skill for start, end in stretches(ad) for skill in self._phrases((ad.text or "")[start:end], start)]

    def _phrases(self, text: str, offset: int) -> Iterator[Skill]:
        """Entries that overlap or stand next to each other make one skill."""
        parts = TERM.split(text)  # gap, term, gap, ..., term, gap
        gaps = parts[::2]
        groups: list[list[tuple[int, int, Entry]]] = []
        end = 0
        for match in self._matches(list(map(fold, parts[1::2])), gaps):
            if groups and (match[0] < end or (match[0] == end and gaps[end] in JOINERS)):
                if match[1] > end:
                    groups[-1].append(match)
            else:
                groups.append([match])
            end = groups[-1][-1][1]

        places = list(accumulate(map(len, parts)))
        for group in groups:
            start, end = places[2 * group[0][0]], places[2 * group[-1][1] - 1]
            # The longest entry knows most. Of equal ones, the last tends to be the phrase's head.
            kind = max(group, key=lambda match: (match[1] - match[0], match[0]))[2].kind or DEFAULT_KIND
            confidence = round(sum(entry.confidence for _, _, entry in group) / len(group), 2)
            yield Skill(text=text[start:end], start=offset + start, end=offset + end, kind=kind, confidence=confidence)

    def _matches(self, terms: list[str], gaps: list[str]) -> Iterator[tuple[int, int, Entry]]:
        """The longest skill that starts at each term, with the range of terms that it covers."""
        skills, beginnings, count = self._skills, self._beginnings, len(terms)
        for first, key in enumerate(terms):
            entry = skills.get(key)
            end = following = first + 1
            while key in beginnings and following < count and gaps[following] in JOINERS:
                key = f"{key} {terms[following]}"
                following += 1
                if key in skills:
                    entry, end = skills[key], following
            if entry:
                yield first, end, entry
