"""Finds the entries of a user's own taxonomy in an ad's text, where the tagger missed them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from jobsift.ad import Ad, Fact, Skill
from jobsift.meaning.names import Namer, concepts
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
_LISTED = re.compile(r" ?[,/&] ?| \w{2,4} ")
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
        self._namer = Namer()

    def __call__(self, ad: Ad) -> list[tuple[Skill, int]]:
        """Add the entries that no span names yet to the ad's skills, and return them with their places."""
        text = ad.text or ""
        spans = sorted(ad.spans, key=attrgetter("start"))
        found = []
        replaced: set[int] = set()
        for start, end, place in self._occurrences(text):
            first = bisect_right(spans, start, key=attrgetter("end"))
            touched = spans[first : bisect_left(spans, end, key=attrgetter("start"))]
            if all(_gives_way(span, start, end) for span in touched):
                # A span right before it is its neighbour in a list.
                beside = touched or [
                    span for span in spans[max(first - 1, 0) : first] if _LISTED.fullmatch(text, span.end, start)
                ]
                known = concepts().get(self._namer.name(text[start:end], "any").concept or "")
                kind = known.kind if known else touched[0].kind if touched else "hard"
                optional = any(span.optional for span in beside)
                found.append((Skill(text=text[start:end], start=start, end=end, kind=kind, optional=optional), place))
                replaced.update(map(id, touched))
        if found:
            kept = (skill for skill in ad.skills or () if id(skill) not in replaced)
            ad.skills = sorted([*kept, *(skill for skill, _ in found)], key=attrgetter("start"))
            ad.place_spans()
        return found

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
        written = text[start:end]
        if len(key) <= _SHORT:
            return written in self._spellings.short.get(key, ()) and not _PLAIN_WORD.match(text, start)
        # The tagger knows the common products, so "react" and "excel" that it passed over are verbs.
        known = concepts().get(self._namer.name(written, "tool").concept or "")
        return not (known and known.kind == "tool" and written.isalpha() and written.islower())


def _gives_way(span: Skill | Fact, start: int, end: int) -> bool:
    """An unknown phrase does, and so does a part of the entry. But "React" is not what "React Native" names."""
    is_part = start <= span.start and span.end <= end and span.end - span.start < end - start
    return isinstance(span, Skill) and (is_part or span.concept is None)


@lru_cache(1 << 16)
def _key(token: str) -> str:
    return exact_key(words(token))
