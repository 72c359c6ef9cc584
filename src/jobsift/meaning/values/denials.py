"""Spans that the ad denies: "keine Kaltakquise", "a degree is not required".

Most negations near a span deny nothing ("not only", "not limited to", "no stranger to"), so only listed wordings count,
and only listed words may stand between them and the span.
"""

import re
import sys
from bisect import bisect_left
from operator import attrgetter

import numpy as np

from jobsift.ad import Ad, Fact, Skill
from jobsift.meaning.values.wording import WORDING, any_of, plain

Span = Skill | Fact


def _words(*keys: str) -> str:
    return any_of("denial", *keys)


_BEFORE = re.compile(rf"(?:\b|(?=n't))({_words('before')})(?: {_words('filler')})*$")
_AFTER = re.compile(
    # Behind a dash or a bracket, a noun is a new subject: "Interesse an Technik - Vorkenntnisse nicht nötig".
    rf"(?: |-(?! )|{_words('carrier')}(?:\b|(?=n't)))*+[ (:-]*+{_words('after')}\b"
    rf"| ?[:?] ?{_words('answer')}[.!]?$"
)
_LACK = re.compile(rf"{_words('lack')} ({_words('perk')}\b)?")
_NEGATION, _DEMAND, _PERMIT = (re.compile(rf"\b{_words(key)}\b") for key in ("negation", "demand", "permit"))
_THREAT = re.compile(rf" ?[,=:-] ?{_words('threat')}[.!]?$")
_SOFTENER = re.compile(rf"\(|\b{_words('softener')}\b")
_WITHOUT = re.compile(_words("without"))
_BARE = re.compile(rf"(?:[ )-]|{_words('carrier')})*+")
_NAME = re.compile(_words("name"))
_WELCOME = re.compile(rf"\b{_words('contrast')}\b.*\b{_words('welcome')}\b")
_FALSE_ALARM = re.compile(rf"\b{_words('false_alarm')}\b")
_EITHER = re.compile(rf"[-,]* ?(?:/|{_words('either')})(?: {_words('filler')})*")
_BOTH = re.compile(rf"-? ?{_words('both')}")
_SENTENCE_END = re.compile(r"[\n\r;•]|[.!?](?!\S)")
_CLAUSE_END = re.compile(r"[,(]| - ")

# Four letters of each negation. Comparing them as numbers is many times faster than any search in the text.
_CUES = np.frombuffer("".join(WORDING["denial"]["cue"]).encode("latin-1"), "<u4")[:, None]
_LETTERS = bytes(ord(chr(code).lower()) if chr(code).isalpha() else 32 for code in range(256))
_REACH = 60  # characters
_START = attrgetter("start")


def drop_denied(ad: Ad) -> None:
    """Remove the denied spans. A skill that is "not required, but a plus" stays, as optional."""
    text = ad.text or ""
    cues = _cues(text)
    if not cues:
        return
    spans = sorted(ad.spans, key=_START)
    denied: set[int] = set()
    for cue in cues:
        following = bisect_left(spans, cue, key=_START)
        if following < len(spans) and spans[following].start - cue < _REACH:
            denied.update(_denied_from_before(text, spans, following, cue))
        if following and 0 <= cue - spans[following - 1].end + 1 < _REACH:
            denied.update(_denied_from_after(text, spans, following - 1))
    if denied:
        gone = {id(spans[index]) for index in denied if spans[index].kind != "title"}
        ad.skills = ad.skills and [skill for skill in ad.skills if id(skill) not in gone]
        ad.facts = ad.facts and [fact for fact in ad.facts if id(fact) not in gone]


def _cues(text: str) -> list[int]:
    """Where a negation may be."""
    letters = b" %b   " % text.encode("latin-1", "replace").translate(_LETTERS)
    fours = np.ndarray(len(letters) - 3, "<u4", letters, strides=(1,)).copy()
    found = (fours == _CUES).ravel().nonzero()[0].tolist()
    return [place % len(fours) for place in found]


def _denied_from_before(text: str, spans: list[Span], first: int, cue: int) -> range:
    span = spans[first]
    if span.start == cue:
        lack = _LACK.match(plain(span.text))
        lacking = lack and (
            lack[1] if span.kind == "benefit" else span.kind in ("qualification", "experience", "language")
        )
        return range(first, first + bool(lacking))
    if text[span.start - 1] == "-" or _SENTENCE_END.search(text, cue, span.start):
        return range(0)
    before = plain(_SENTENCE_END.split(text[max(cue - _REACH, 0) : span.start])[-1])
    match = _BEFORE.search(before)
    if not match or _FALSE_ALARM.search(before):
        return range(0)
    listed = _list(text, spans, first, 1)
    rest = _rest_of_sentence(text, spans[listed[-1]].end)
    clause = _CLAUSE_END.split(rest)[0]
    is_turned = _NEGATION.search(clause) or _THREAT.match(rest)
    if is_turned or _NAME.match(f"{match[0]} {_rest_of_sentence(text, span.start)}"):
        return range(0)
    # What follows "without X" decides, and it may as well be a demand: "Ohne Teamgeist geht wenig".
    is_bare = _BARE.fullmatch(clause) and not text.startswith("?", spans[listed[-1]].end)
    if _WITHOUT.fullmatch(match[1]) and not (is_bare or _PERMIT.search(f"{before} {clause}")):
        return range(0)
    return _unless_welcome(text, spans, listed, match[0])


def _denied_from_after(text: str, spans: list[Span], last: int) -> range:
    end = spans[last].end
    match = _AFTER.match(_rest_of_sentence(text, end))
    if not match:
        return range(0)
    listed = _list(text, spans, last, -1)
    # In "you must know Python and Rust is not required", the list's start belongs to another clause.
    start = spans[listed[0]].start
    if _DEMAND.search(plain(_SENTENCE_END.split(text[max(start - _REACH, 0) : start])[-1])):
        listed = _list(text, spans, last, -1, only_or=True)
    return _unless_welcome(text, spans, listed, match[0])


def _list(text: str, spans: list[Span], index: int, step: int, only_or: bool = False) -> range:
    """The span with the others of its list, going forwards or backwards. Commas count only in a list with an "or"."""
    reached = far = index
    closed = False
    while 0 <= far + step < len(spans):
        left, right = sorted((far, far + step))
        gap = text[spans[left].end : spans[right].start]
        if len(gap) > _REACH or "\n" in gap:
            break
        gap = plain(gap)
        far += step
        if only_or and not _EITHER.fullmatch(gap):
            break
        # "No cold calls and flexible hours" denies one thing, but "Finanz- und Lohnbuchhaltung" is one phrase.
        if _EITHER.fullmatch(gap) or (_BOTH.fullmatch(gap) and (step < 0 or gap[0] == "-")):
            reached, closed = far, True
        elif gap != "," or (closed and step > 0):
            break
        elif closed:
            reached = far
    return range(min(index, reached), max(index, reached) + 1)


def _unless_welcome(text: str, spans: list[Span], listed: range, denial: str) -> range:
    last = listed[-1]
    # What is said after the next span is about that one.
    limit = spans[last + 1].start if last + 1 < len(spans) else len(text)
    rest = _rest_of_sentence(text, spans[last].end, limit)
    if spans[last].kind == "benefit" or not (_WELCOME.search(rest) or _SOFTENER.search(denial)):
        return listed
    for index in listed:
        spans[index].optional = True
    return range(0)


def _rest_of_sentence(text: str, start: int, limit: int = sys.maxsize) -> str:
    rest = text[start : min(limit, start + 2 * _REACH)]
    return plain(_SENTENCE_END.split(rest, maxsplit=1)[0])
