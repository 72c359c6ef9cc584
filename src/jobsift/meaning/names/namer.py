"""Gives skills and benefits their names."""

from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from jobsift.ad import Ad, Fact, Skill
from jobsift.meaning.names.compounds import HYPHENS, halves, splits, word_ahead, word_behind
from jobsift.meaning.names.matcher import match, match_exactly, without_carriers
from jobsift.meaning.names.memo import Memo
from jobsift.meaning.names.senses import SENSES, sense
from jobsift.meaning.names.spelling import base_form, is_head, stem, tidy
from jobsift.meaning.names.vocabulary import Index, built_in_index

# Longer spans name no one thing, and would fill the caches.
LONGEST_PHRASE = 120

# The fields of a Name. The caches hold plain tuples, which the garbage collector stops visiting.
Fields = tuple[str, str | None, str | None]
Span = TypeVar("Span", Skill, Fact)


class Name(NamedTuple):
    """What a phrase is counted under. Only a known phrase has a concept."""

    name: str
    concept: str | None
    uri: str | None


class Namer:
    """Sets `name` and `concept` on an ad's skills and benefits, and `uri` on its skills."""

    def __init__(self) -> None:
        index = built_in_index()
        self._readers: Memo[str | None, Memo[str, _Reader]] = Memo(
            lambda language: Memo(lambda kind: _Reader(index, kind, language))
        )

    def __call__(self, ad: Ad) -> None:
        text, readers = ad.text or "", self._readers[ad.language]
        padded = text + " " if text else None
        skills = ad.skills or ()
        for skill in skills:
            start, end, reader = skill.start, skill.end, readers[skill.kind]
            # Nearly every skill is short and has no hyphen at its borders: spare those the call.
            if (
                padded
                and end - start <= LONGEST_PHRASE
                and padded[end] not in HYPHENS
                and padded[end - 1] not in HYPHENS
                and padded[start - 1] not in HYPHENS
            ):
                skill.name, skill.concept, skill.uri = reader.phrases[skill.text]
            else:
                skill.name, skill.concept, skill.uri = reader.in_context(skill, text)
        if unclear := [skill for skill in skills if skill.name in SENSES]:
            present = {skill.concept for skill in skills}
            for skill in unclear:
                if concept := sense(skill.name or "", present):
                    skill.name, skill.concept, skill.uri = concept.en, concept.id, concept.uri
        for fact in ad.facts or ():
            if fact.kind == "benefit":
                fact.name, fact.concept, _ = readers["benefit"].in_context(fact, text)

    def divide_pairs(self, ad: Ad) -> None:
        """In a named ad, make two spans of "Finanz- und Lohnbuchhaltung" if only its halves are concepts."""
        if ad.language == "de":
            ad.skills = ad.skills and self._divided(ad.skills, ad)
            ad.facts = ad.facts and self._divided(ad.facts, ad)

    def _divided(self, spans: list[Span], ad: Ad) -> list[Span]:
        result = []
        for span in spans:
            result.append(span)
            if span.concept is None and span.name and " " in span.name and (places := halves(span.text)):
                parts = [
                    replace(span, text=span.text[start:end], start=span.start + start, end=span.start + end)
                    for start, end in places
                ]
                fields = [self._readers[ad.language][span.kind].in_context(part, ad.text or "") for part in parts]
                if fields[0] == fields[1]:  # "Schulungs- und Weiterbildungsangebote" is one thing
                    _set(span, fields[0])
                elif all(concept for _, concept, _ in fields):
                    result[-1:] = map(_set, parts, fields)
        return result

    def name(self, text: str, kind: str = "hard", language: str | None = "en") -> Name:
        """Name a phrase with no ad around it. A kind that is not built in may name a skill of any kind."""
        return Name(*self._readers[language][kind].alone(text))


def _set(span: Span, fields: Fields) -> Span:
    span.name, span.concept, uri = fields
    if isinstance(span, Skill):
        span.uri = uri
    return span


class _Reader:
    """Names the spans of one kind and language."""

    def __init__(self, index: Index, kind: str, language: str | None) -> None:
        self._index, self._kind, self._language = index, kind, language
        # The rules of German and English would only damage another language, but Python is Python in all.
        self._has_rules = language in ("de", "en")
        self.phrases = Memo(self._name)
        self._halves = Memo(self._complete)

    def alone(self, phrase: str) -> Fields:
        if len(phrase) > LONGEST_PHRASE:
            return " ".join(phrase.lower().split()), None, None
        return self.phrases[phrase]

    def in_context(self, span: Skill | Fact, text: str) -> Fields:
        phrase, start, end = span.text, span.start, span.end
        if len(phrase) > LONGEST_PHRASE:
            return self.alone(phrase)
        if phrase[-1:] in HYPHENS:
            end -= 1
        if text[end : end + 1] in HYPHENS and (other := word_ahead(text, end)):
            return self._halves[phrase, other, True]
        if text[start - 1 : start] in HYPHENS and (other := word_behind(text, start - 1)):
            return self._halves[phrase, other, False]
        return self.phrases[phrase]

    def _name(self, phrase: str) -> Fields:
        words, kind = tidy(phrase).split(), self._kind
        if not words:
            return phrase.strip(), None, None
        if concept := (match if self._has_rules else match_exactly)(self._index, words, kind):
            return concept.en, concept.id, concept.uri
        if "(" in phrase:  # a term and its abbreviation: "Amazon Web Services (AWS)"
            term, _, aside = phrase.partition("(")
            if (fields := self.phrases[term])[1] and fields == self.phrases[aside]:
                return fields
        if self._has_rules and kind != "benefit":
            words = without_carriers(words)
        return " ".join(words) if kind == "tool" else base_form(words, self._language), None, None

    def _complete(self, key: tuple[str, str, bool]) -> Fields:
        """Name half a compound, given the whole one that it borrows from and whether that lies ahead."""
        phrase, other, ahead = key
        alone = self.phrases[phrase]
        if alone[1] and self._kind in ("tool", "language"):
            return alone
        half = " ".join(tidy(phrase).split())
        wholes = [(half + last if ahead else first + half, last) for first, last in splits(tidy(other).split())]
        for whole, _ in wholes if ahead else reversed(wholes):
            if concept := match(self._index, whole.split(), self._kind):
                return concept.en, concept.id, concept.uri
        # No known compound: divide the other one at its last hyphen, or where a known word ends it.
        for whole, last in wholes:
            if last.count(" ") == 1 or is_head(last) or (len(last) > 4 and stem(last) in self._index.loose):
                return self._name(whole)
        return alone
