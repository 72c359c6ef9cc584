"""Gives skills and benefits their names."""

from functools import lru_cache
from typing import NamedTuple

from jobsift.ad import Ad, Fact, Skill
from jobsift.meaning.names.compounds import HYPHENS, splits, word_ahead, word_behind
from jobsift.meaning.names.matcher import kinds_for, match, match_exactly, without_carriers
from jobsift.meaning.names.spelling import base_form, is_head, stem, tidy
from jobsift.meaning.names.vocabulary import built_in_index

PHRASE_CACHE = 1 << 17
# Longer spans name no one thing, and would fill the cache.
LONGEST_PHRASE = 120
_INFLECTED = ("de", "en")


class Name(NamedTuple):
    """What a phrase is counted under. Only a known phrase has a concept."""

    name: str
    concept: str | None = None
    uri: str | None = None


class Namer:
    """Sets `name` and `concept` on an ad's skills and benefits, and `uri` on its skills."""

    def __init__(self) -> None:
        self._index = built_in_index()
        self._cached = lru_cache(PHRASE_CACHE)(self._name)
        self._completed = lru_cache(PHRASE_CACHE // 8)(self._complete)

    def __call__(self, ad: Ad) -> None:
        text, language = ad.text or "", ad.language
        for skill in ad.skills or ():
            skill.name, skill.concept, skill.uri = self._in_context(skill, text, language)
        for fact in ad.facts or ():
            if fact.kind == "benefit":
                fact.name, fact.concept, _ = self._in_context(fact, text, language)

    def name(self, text: str, kind: str = "hard", language: str | None = "en") -> Name:
        """Name a phrase with no ad around it."""
        if len(text) > LONGEST_PHRASE:
            return Name(" ".join(text.lower().split()))
        return self._cached(text, kind, language)

    def _in_context(self, span: Skill | Fact, text: str, language: str | None) -> Name:
        start, end, phrase = span.start, span.end, span.text
        if len(phrase) > LONGEST_PHRASE:
            return self.name(phrase)
        if text[end : end + 1] in HYPHENS or phrase[-1:] in HYPHENS:
            if other := word_ahead(text, end - (phrase[-1:] in HYPHENS)):
                return self._completed(phrase, other, True, span.kind, language)
        elif text[start - 1 : start] in HYPHENS and (other := word_behind(text, start - 1)):
            return self._completed(phrase, other, False, span.kind, language)
        return self._cached(phrase, span.kind, language)

    def _name(self, text: str, kind: str, language: str | None) -> Name:
        words = tidy(text).split()
        if not words:
            return Name(text.strip())
        # The rules of German and English would only damage another language, but Python is Python in all.
        find = match if language in _INFLECTED else match_exactly
        if concept := find(self._index, words, kinds_for(kind, words)):
            return Name(concept.en, concept.id, concept.uri)
        if kind != "benefit" and language in _INFLECTED:
            words = without_carriers(words)
        return Name(" ".join(words) if kind == "tool" else base_form(words, language))

    def _complete(self, phrase: str, other: str, ahead: bool, kind: str, language: str | None) -> Name:
        """Name half a compound, given the whole one that it borrows from."""
        half = " ".join(tidy(phrase).split())
        parts = list(splits(tidy(other).split()))
        alone = self._name(phrase, kind, language)
        if alone.concept and kind in ("tool", "language"):
            return alone
        for first, last in parts if ahead else reversed(parts):
            whole = self._name(half + last if ahead else first + half, kind, language)
            if whole.concept:
                return whole
        # No known compound: divide the other one at its last hyphen, or where a known word ends it.
        for first, last in parts:
            if last.count(" ") == 1 or is_head(last) or (len(last) > 4 and stem(last) in self._index.loose):
                return self._name(half + last if ahead else first + half, kind, language)
        return alone
