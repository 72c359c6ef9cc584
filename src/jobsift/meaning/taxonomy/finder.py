"""Finds the entries of a user's own taxonomy in an ad's text, where the tagger missed them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from jobsift.ad import Ad, Skill
from jobsift.meaning.taxonomy.lexicon import words
from jobsift.meaning.taxonomy.skills import exact_key
from jobsift.meaning.taxonomy.sources import Listing
from jobsift.meaning.taxonomy.wording import listed

# An address is one token, so that nothing is found inside it.
_TOKEN = re.compile(
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@\S+|(?<![\w.])\.?\w[\w\u0300-\u036f\u00ad+#]*(?:[&'’]\w+)?|\w+"
)
_JOINED = re.compile(r"[^\S\n]{0,3}|[^\S\n]?[-‐‑–./&,][^\S\n]?")
# "Go the extra mile", "C-level"
_PLAIN_WORD = re.compile(rf"[A-Z][a-z]+[ -](?i:{'|'.join(listed('skills', 'after_verb'))})\b|\w-(?!Kennt|Erfahr|Progr)")
_SHORT = 3  # "IT", "Go" and "SAP" are found only as they are written in the table


class Spellings(Struct):
    """The labels of a taxonomy, word by word."""

    starts: set[str]  # the keys of all the labels' beginnings
    short: dict[str, list[str]]  # by key

    @classmethod
    def build(cls, listing: Listing) -> "Spellings":
        spellings = cls(set(), {})
        for label in (label for labels in (*listing.names, *listing.aliases) for label in labels):
            keys = [_key(token) for token in _TOKEN.findall(label)]
            spellings.starts.update("".join(keys[: count + 1]) for count in range(len(keys)))
            if len(key := "".join(keys)) <= _SHORT:
                spellings.short.setdefault(key, []).extend(
                    [label, label.upper(), label.title() if label.islower() else label]
                )
        return spellings


class Finder:
    def __init__(self, spellings: Spellings, exact: dict[str, int]) -> None:
        self._spellings, self._exact = spellings, exact

    def __call__(self, ad: Ad) -> Iterator[tuple[Skill, int]]:
        """Add the entries that no span names yet to the ad's skills, and yield them with their places."""
        text = ad.text or ""
        skills, facts = ad.skills or [], ad.facts or []
        for start, end, place in self._occurrences(text):
            touched = [skill for skill in skills if skill.start < end and start < skill.end]
            # "React" is not what "React Native" names, and the title is no skill.
            if any(fact.start < end and start < fact.end and fact.kind != "benefit" for fact in facts) or any(
                (skill.label or skill.concept)
                and not (start <= skill.start and skill.end <= end and len(skill.text) < end - start)
                for skill in touched
            ):
                continue
            skill = _new_skill(ad, start, end, touched)
            ad.skills = skills = sorted([skill, *(old for old in skills if old not in touched)], key=lambda s: s.start)
            yield skill, place

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The longest labels, from left to right."""
        tokens = list(_TOKEN.finditer(text))
        keys = [_key(token[0]) for token in tokens]
        free = 0
        for first, key in enumerate(keys):
            if first < free or not key:
                continue
            last, found = first, None
            while key in self._spellings.starts:
                start, end = tokens[first].start(), tokens[last].end()
                if self._exact.get(key, -1) >= 0 and self._is_meant(text, start, end, key):
                    found, free = (start, end, self._exact[key]), last + 1
                last += 1
                if last == len(tokens) or not _JOINED.fullmatch(text, end, tokens[last].start()):
                    break
                key += keys[last]
            if found:
                yield found

    def _is_meant(self, text: str, start: int, end: int, key: str) -> bool:
        if len(key) > _SHORT:
            return True
        if text[start:end] not in self._spellings.short.get(key, ()):
            return False
        return not _PLAIN_WORD.match(text, start)


def _new_skill(ad: Ad, start: int, end: int, touched: list[Skill]) -> Skill:
    text = ad.text or ""
    line = text.rfind("\n", 0, start) + 1
    beside = touched or [skill for skill in ad.skills or () if line <= skill.start and 0 <= start - skill.end < 8]
    sections = ad.sections or []
    section = sections[max(bisect_right(sections, start, key=lambda s: s.start) - 1, 0)].label if sections else None
    kind = touched[0].kind if touched else "hard"
    return Skill(
        text=text[start:end], start=start, end=end, kind=kind, section=section, optional=any(s.optional for s in beside)
    )


@lru_cache(1 << 16)
def _key(token: str) -> str:
    return exact_key(words(token))
